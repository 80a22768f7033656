package io.crypten4j.comm;

import io.crypten4j.comm.spi.Certificates;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import io.crypten4j.comm.spi.SettingsFile;
import io.crypten4j.crypto.spi.SelfSigner;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/** The one kind of {@link MemberKey}, and its file. */
final class PrivateMemberKey implements MemberKey, Credential {
  private static final String KIND = "key";
  private static final int VERSION = 1;
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(36_500);

  /** A new certificate starts so much earlier, for the hosts whose clocks are behind. */
  private static final Duration CLOCK_ALLOWANCE = Duration.ofDays(1);

  private final String name;
  private final PrivateKey privateKey;
  private final X509Certificate certificate;

  private PrivateMemberKey(String name, PrivateKey privateKey, X509Certificate certificate) {
    this.name = name;
    this.privateKey = privateKey;
    this.certificate = certificate;
  }

  static MemberKey generate(String name, Duration lifetime) {
    SettingsFile.validName(name);
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return certified(name, generator.generateKeyPair(), lifetime);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot make P-256 keys", e);
    }
  }

  static MemberKey renew(Credential key, Duration lifetime) {
    KeyPair keys = new KeyPair(key.certificate().getPublicKey(), key.privateKey());
    try {
      return certified(key.name(), keys, lifetime);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot sign with the key of " + key.name(), e);
    }
  }

  private static MemberKey certified(String name, KeyPair keys, Duration lifetime)
      throws GeneralSecurityException {
    if (lifetime.toSeconds() < 1 || lifetime.compareTo(LONGEST_LIFETIME) > 0) {
      throw new IllegalArgumentException(
          "the lifetime is %s; expected 1 second to %d days"
              .formatted(lifetime, LONGEST_LIFETIME.toDays()));
    }
    Instant now = Instant.now();
    return new PrivateMemberKey(
        name,
        keys.getPrivate(),
        SelfSigner.sign(name, keys, now.minus(CLOCK_ALLOWANCE), now.plus(lifetime)));
  }

  static MemberKey read(Path file) {
    List<SettingsFile.Section> sections =
        SettingsFile.read(file, KIND, VERSION, List.of("private-key", "certificate"));
    if (sections.size() > 1) {
      throw new IllegalArgumentException(file + " holds several keys; expected one");
    }
    SettingsFile.Section section = sections.get(0);
    return new PrivateMemberKey(
        section.name(),
        section.get("private-key", PrivateMemberKey::decode),
        section.get("certificate", Certificates::decode));
  }

  @Override
  public void write(Path file) {
    String text =
        String.join(
            "\n",
            "# A private key of CrypTen4J. Give it to nobody.",
            SettingsFile.formatLine(KIND, VERSION),
            "",
            "[" + name + "]",
            "private-key = " + Base64.getEncoder().encodeToString(privateKey.getEncoded()),
            "certificate = " + Certificates.encode(certificate),
            "");
    try {
      SeekableByteChannel channel = FileDraft.createPrivate(file);
      try (Writer out = Channels.newWriter(channel, StandardCharsets.UTF_8)) {
        out.write(text);
      } catch (IOException e) {
        Files.deleteIfExists(file);
        throw e;
      }
    } catch (IOException e) {
      throw FileErrors.cannot("write the key file", file, e);
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public X509Certificate certificate() {
    return certificate;
  }

  @Override
  public String toString() {
    return "MemberKey[" + name + "]";
  }

  @Override
  public PrivateKey privateKey() {
    return privateKey;
  }

  @SuppressWarnings("UnusedException") // The cause might quote part of the key.
  private static PrivateKey decode(String base64) {
    try {
      return KeyFactory.getInstance("EC")
          .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(base64)));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the private key is damaged; expected PKCS #8 in Base64, on one line");
    }
  }
}
