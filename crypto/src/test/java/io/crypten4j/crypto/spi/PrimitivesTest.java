package io.crypten4j.crypto.spi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECPoint;
import java.time.Instant;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class PrimitivesTest {
  private static KeyPair keys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  private static P256Point multiple(long scalar) {
    return P256Point.GENERATOR.times(BigInteger.valueOf(scalar));
  }

  @Test
  void aMultipleOfTheGeneratorIsTheJdksPublicKey() throws GeneralSecurityException {
    KeyPair keys = keys();
    ECPoint expected = ((ECPublicKey) keys.getPublic()).getW();
    assertThat(P256Point.GENERATOR.times(((ECPrivateKey) keys.getPrivate()).getS()).encode())
        .asHexString()
        .isEqualTo("04%064X%064X".formatted(expected.getAffineX(), expected.getAffineY()));
  }

  @Test
  void pointsAddAsTheirScalarsDo() {
    P256Point seven = P256Point.decode(multiple(7).encode());
    assertThat(seven.plus(multiple(5)).encode()).isEqualTo(multiple(12).encode());
    assertThat(seven.minus(multiple(5)).encode()).isEqualTo(multiple(2).encode());
    assertThat(seven.times(BigInteger.TEN).encode()).isEqualTo(multiple(70).encode());
  }

  @Test
  void refusesWhatIsNoPointOfTheCurve() {
    byte[] moved = multiple(7).encode();
    moved[P256Point.BYTES - 1] ^= 1;
    byte[] infinity = {0};
    for (byte[] bytes : new byte[][] {moved, infinity, new byte[P256Point.BYTES], {}}) {
      assertThatIllegalArgumentException().isThrownBy(() -> P256Point.decode(bytes));
    }
  }

  @Test
  void shakeGivesWhatAnotherImplementationDoes() {
    assertThat(HexFormat.of().formatHex(Shake128.of("abc".getBytes(US_ASCII), 20)))
        .isEqualTo("5881092dd818bf5cf8a3ddb793fbcba74097d5c5");
  }

  @Test
  void aCertificateHasItsNameKeyAndLifetime() throws GeneralSecurityException {
    KeyPair keys = keys();
    Instant start = Instant.parse("2027-01-01T00:00:00Z");
    Instant end = Instant.parse("2051-06-30T12:00:00Z");
    X509Certificate certificate = SelfSigner.sign("clinic", keys, start, end);
    certificate.verify(keys.getPublic());
    assertThat(certificate.getPublicKey()).isEqualTo(keys.getPublic());
    assertThat(certificate.getSubjectX500Principal().getName()).isEqualTo("CN=clinic");
    assertThat(certificate.getNotBefore().toInstant()).isEqualTo(start);
    assertThat(certificate.getNotAfter().toInstant()).isEqualTo(end);
  }
}
