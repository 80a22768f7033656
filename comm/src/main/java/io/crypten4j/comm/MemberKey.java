package io.crypten4j.comm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.crypten4j.comm.internal.Certificates;
import io.crypten4j.comm.internal.SettingsFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import javax.net.ssl.X509ExtendedKeyManager;

/** One member's private P-256 key, with its name and certificate. It never leaves that member. */
public final class MemberKey {
  private static final String KIND = "key";
  private static final int VERSION = 1;

  private final String name;
  private final PrivateKey privateKey;
  private final X509Certificate certificate;

  private MemberKey(String name, PrivateKey privateKey, X509Certificate certificate) {
    this.name = name;
    this.privateKey = privateKey;
    this.certificate = certificate;
  }

  /** Makes a fresh key and a self-signed certificate for it. */
  public static MemberKey generate(String name) {
    SettingsFile.validName(name);
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      return new MemberKey(name, keys.getPrivate(), SelfSigner.sign(name, keys));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot make P-256 keys", e);
    }
  }

  /** Reads a file made by {@link #write}. */
  public static MemberKey read(Path file) {
    List<SettingsFile.Section> sections =
        SettingsFile.read(file, KIND, VERSION, List.of("private-key", "certificate"));
    if (sections.size() > 1) {
      throw new IllegalArgumentException(file + " holds several keys; expected one");
    }
    SettingsFile.Section section = sections.get(0);
    return new MemberKey(
        section.name(),
        section.get("private-key", MemberKey::decode),
        section.get("certificate", Certificates::decode));
  }

  /** Writes a new file that only its owner can read. An existing file is an error, and is kept. */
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
      SeekableByteChannel channel = createPrivate(file);
      try (Writer out = Channels.newWriter(channel, StandardCharsets.UTF_8)) {
        out.write(text);
      } catch (IOException e) {
        Files.deleteIfExists(file);
        throw e;
      }
    } catch (IOException e) {
      throw SettingsFile.cannot("write the key file", file, e);
    }
  }

  /** The member's name. */
  public String name() {
    return name;
  }

  /** The public half, for the member's entry in a {@link Cluster}. */
  public X509Certificate certificate() {
    return certificate;
  }

  /** The key for other TLS servers and clients in this process. It gives out the private key. */
  public X509ExtendedKeyManager keyManager() {
    return new OwnKey(this);
  }

  @Override
  public String toString() {
    return "MemberKey[" + name + "]";
  }

  PrivateKey privateKey() {
    return privateKey;
  }

  private static SeekableByteChannel createPrivate(Path file) throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.newByteChannel(file, CREATE_NEW, WRITE);
    }
    var ownerOnly = PosixFilePermissions.fromString("rw-------");
    return Files.newByteChannel(
        file, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(ownerOnly));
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
