package io.crypten4j.comm.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ValidityTest {
  private final MemberKey key = MemberKey.generate("zürich");
  private final X509Certificate certificate = key.certificate();
  private final Instant end = certificate.getNotAfter().toInstant();
  private final Instant made = end.minus(Duration.ofDays(730));

  @Test
  void warnsInTheLastThirtyDaysAndThenRefuses() {
    String day = end.toString().substring(0, 10);
    assertThat(made).isBetween(Instant.now().minusSeconds(600), Instant.now());
    assertThat(Validity.warning(certificate, end.minus(Duration.ofDays(31)))).isEmpty();
    assertThat(Validity.warning(certificate, end.minus(Duration.ofDays(29))).orElseThrow())
        .contains("the certificate of zürich expires on " + day, "--renew");
    assertThat(Validity.problem(certificate, end)).isEmpty();
    assertThat(Validity.problem(certificate, end.plusSeconds(1)).orElseThrow())
        .contains("the certificate of zürich expired on " + day, "--renew");
  }

  @Test
  void aClockMayBeADayBehind() {
    assertThat(Validity.problem(certificate, made.minus(Duration.ofHours(23)))).isEmpty();
    assertThat(Validity.problem(certificate, made.minus(Duration.ofHours(25))).orElseThrow())
        .contains("zürich is not valid before", "clock");
  }

  @Test
  void theFirstReleasesCertificatesHoldByAnyClock() {
    Path file = Path.of("../src-test/src/test/resources/formats/0.1.0/cluster.conf");
    assertThat(Cluster.read(file).members())
        .extracting(Member::certificate)
        .hasSize(3)
        .allSatisfy(
            old -> {
              assertThat(Validity.describe(old)).isEqualTo("never expires");
              assertThat(Validity.warning(old, Instant.EPOCH)).isEmpty();
              assertThat(Validity.warning(old, end.plus(Duration.ofDays(100_000)))).isEmpty();
            });
  }

  @Test
  void renewalKeepsTheKey() {
    MemberKey renewed = MemberKey.renew(key, Duration.ofDays(1000));

    assertThat(renewed.certificate().getNotAfter()).isAfter(certificate.getNotAfter());
    assertThat(renewed.certificate().getPublicKey()).isEqualTo(certificate.getPublicKey());
    assertThat(Credential.of(renewed).privateKey()).isEqualTo(Credential.of(key).privateKey());
    assertThatThrownBy(() -> MemberKey.renew(key, Duration.ZERO)).hasMessageContaining("lifetime");
    assertThatThrownBy(() -> MemberKey.generate("a", Duration.ofDays(36_501)))
        .hasMessageContaining("36500 days");
  }
}
