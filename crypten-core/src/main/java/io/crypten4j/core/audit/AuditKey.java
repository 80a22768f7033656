package io.crypten4j.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import io.crypten4j.comm.spi.SettingsFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/**
 * The secret under which records hash their inputs. Without it, a reader of a record cannot test a
 * guess of an input. It has nothing to do with a member's TLS key, and so outlasts that.
 */
public final class AuditKey {
  private static final String KIND = "audit-key";
  private static final int VERSION = 1;
  private static final int BYTES = 32;

  private final Path file;
  private final RecordKey secret;

  private AuditKey(Path file, byte[] secret) {
    this.file = file;
    this.secret = new RecordKey(secret);
  }

  /** Reads the key in this file. If there is none, it makes one that only its owner can read. */
  public static synchronized AuditKey readOrCreate(Path file) {
    if (!Files.exists(file) || (Files.isRegularFile(file) && file.toFile().length() == 0)) {
      try {
        create(file);
      } catch (IOException e) {
        throw FileErrors.cannot("make the audit key", file, e);
      }
    }
    return read(file);
  }

  /** Reads a key that exists. */
  public static AuditKey read(Path file) {
    return new AuditKey(
        file,
        SettingsFile.read(file, KIND, VERSION, List.of("key")).get(0).get("key", AuditKey::parse));
  }

  /**
   * The names under which a record lists this file as an input, byte for byte. None, if it is not
   * one.
   *
   * @throws IllegalArgumentException if that is no record, or was made with another key
   */
  public List<String> inputNames(Path record, Path input) {
    StoredRecord stored = StoredRecord.read(record);
    return stored.inputNames(keyOf(stored).hash(input));
  }

  /** The same for an input that was given as bytes. */
  public List<String> inputNames(Path record, byte[] input) {
    StoredRecord stored = StoredRecord.read(record);
    return stored.inputNames(keyOf(stored).hash(input));
  }

  /**
   * One record's own key, in hexadecimal. Whoever gets it can check that record's inputs, and test
   * guesses of them, but no other record's.
   */
  public String revealKeyOf(Path record) {
    return keyOf(StoredRecord.read(record)).hex();
  }

  RecordKey forRecord(String id) {
    return secret.derive(id.getBytes(UTF_8));
  }

  private RecordKey keyOf(StoredRecord record) {
    RecordKey key = forRecord(record.id());
    if (!key.fingerprint().equals(record.keyFingerprint())) {
      throw new IllegalArgumentException(
          record.file() + " was made with another audit key than " + file);
    }
    return key;
  }

  /** Members that start together must all get the key of the first. */
  @SuppressWarnings("try")
  private static void create(Path file) throws IOException {
    FileDraft.createFolders(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    try {
      FileDraft.createPrivate(file).close();
    } catch (FileAlreadyExistsException e) {
      // Another process is making it, or was killed while it did.
    }
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw");
        FileLock lock = out.getChannel().lock()) {
      if (out.length() == 0) {
        byte[] secret = new byte[BYTES];
        new SecureRandom().nextBytes(secret);
        String text =
            SettingsFile.formatLine(KIND, VERSION)
                + "\n\n[audit]\nkey = "
                + HexFormat.of().formatHex(secret)
                + "\n";
        out.write(text.getBytes(UTF_8));
        out.getFD().sync();
      }
    }
  }

  private static byte[] parse(String hex) {
    if (hex.length() != 2 * BYTES || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw new IllegalArgumentException("the key is damaged; expected 64 hexadecimal digits");
    }
    return HexFormat.of().parseHex(hex);
  }
}
