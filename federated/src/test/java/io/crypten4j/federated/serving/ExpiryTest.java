package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExpiryTest {
  private static final Path FIRST_RELEASE = Path.of("../src-test/src/test/resources/formats/0.1.0");
  private static final Settings TWO_PARTY = Settings.defaults().withProtocol(Protocol.TWO_PARTY);

  @TempDir Path folder;

  static MemberKey expired(String name) {
    MemberKey key = MemberKey.generate(name, Duration.ofSeconds(1));
    while (Validity.problem(key.certificate()).isEmpty()) {
      Deployment.pause();
    }
    return key;
  }

  private static Member member(MemberKey key) {
    return Member.of(
        key.name(),
        FreePorts.HOST,
        FreePorts.next(),
        key.name().equals("notary"),
        key.certificate());
  }

  private static Cluster cluster(MemberKey... keys) {
    return Cluster.of(Stream.of(keys).map(ExpiryTest::member).toList());
  }

  @Test
  void allSidesNameTheMemberTheDateAndTheRemedy() {
    MemberKey clinic = MemberKey.generate("clinic");
    MemberKey lab = expired("lab");
    MemberKey ward = MemberKey.generate("ward");
    Cluster cluster = cluster(lab, clinic);
    Roster roster =
        Roster.of(cluster, Map.of("lab", FreePorts.next()), List.of(ClientCard.of(ward)));
    String[] reason = {"the certificate of lab " + Validity.describe(lab.certificate()), "--renew"};

    assertThat(reason[0]).matches(".* expired on \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d UTC");
    assertThatThrownBy(() -> Session.connect(cluster, lab, "job", TWO_PARTY))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(reason);
    assertThatThrownBy(() -> Session.connect(cluster, clinic, "job", TWO_PARTY))
        .isInstanceOf(DisagreementException.class)
        .hasMessageContainingAll(reason);
    assertThatThrownBy(() -> AttestedServer.start(roster, lab, "job", 1 << 16))
        .hasMessageContainingAll(reason);
    assertThatThrownBy(() -> InferenceClient.connect(roster, ward, ClientOptions.forJob("job")))
        .isInstanceOf(DisagreementException.class)
        .hasMessageContainingAll(reason);
  }

  @Test
  void aKeyOfTheFirstReleaseWorksAndAnExpiredDealerStopsOnlyItsOwnJobs() {
    MemberKey clinic = MemberKey.read(FIRST_RELEASE.resolve("clinic-test-only.key"));
    MemberKey lab = MemberKey.generate("lab");
    MemberKey notary = expired("notary");
    Cluster cluster = cluster(clinic, lab, notary);
    assertThat(Cluster.read(FIRST_RELEASE.resolve("cluster.conf")).member("clinic").certificate())
        .isEqualTo(clinic.certificate());
    assertThatThrownBy(() -> Dealer.listen(cluster, notary)).hasMessageContaining("notary expired");
    assertThatThrownBy(() -> Session.connect(cluster, lab, "job"))
        .hasMessageContaining("notary expired");

    Function<MemberKey, Long> program =
        key -> {
          try (Session mpc = Session.connect(cluster, key, "job", TWO_PARTY)) {
            return mpc.share(mpc.party("clinic"), () -> PlainTensor.ofLongs(7))
                .reveal()
                .toLongs()[0];
          }
        };
    CompletableFuture<Long> atLab =
        CompletableFuture.supplyAsync(() -> program.apply(lab), task -> new Thread(task).start());

    assertThat(List.of(program.apply(clinic), atLab.join())).containsOnly(7L);
  }

  @Test
  void aClientThatRenewsKeepsItsCountAndAnOwnerItsFile() {
    try (Deployment service = Deployment.negating(folder, Protocol.DEALER).startAll()) {
      MemberKey old = expired("cy");
      Roster stale = service.local.roster().withClient(ClientCard.of(old));
      assertThatThrownBy(() -> service.client(stale, old))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("cy expired");

      for (int used = 1; used <= 2; used++) {
        MemberKey renewed = MemberKey.renew(old, Duration.ofDays(99));
        Roster roster = service.local.roster().withClient(ClientCard.of(renewed));
        service.setRoster(roster);
        InferenceClient client = service.client(roster, renewed);
        assertThat(Deployment.ask(client, new double[][] {{1, 2}})).containsExactly(-1, -2);
        assertThat(client.quota().used()).isEqualTo(used);
      }
      MemberKey owner = service.local.key(Deployment.OWNER);
      assertThat(Ownership.usualQuotaFile(MemberKey.renew(owner, Duration.ofDays(99))))
          .isEqualTo(Ownership.usualQuotaFile(owner));
    }
  }
}
