package io.crypten4j.crypto.spi;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Wraps the public half of an elliptic-curve key in a certificate that the private half signs. */
public final class SelfSigner {
  private SelfSigner() {}

  public static X509Certificate sign(String name, KeyPair keys, Instant notBefore, Instant notAfter)
      throws CertificateException {
    X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, name).build();
    BigInteger serial = new BigInteger(127, new SecureRandom()).add(BigInteger.ONE);
    var builder =
        new JcaX509v3CertificateBuilder(
            subject, serial, Date.from(notBefore), Date.from(notAfter), subject, keys.getPublic());
    try {
      var signer = new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate());
      return new JcaX509CertificateConverter().getCertificate(builder.build(signer));
    } catch (OperatorCreationException e) {
      throw new CertificateException(e);
    }
  }
}
