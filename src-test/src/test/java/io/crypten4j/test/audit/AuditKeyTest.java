package io.crypten4j.test.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.core.audit.AuditRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AuditKeyTest {
  private static final byte[] SMALL = "yes".getBytes(UTF_8);

  @TempDir Path folder;

  private AuditRecord recordOf(String name, byte[] input) {
    try (Audit audit = Records.open(folder)) {
      audit.of("a").input(name, input);
      return audit.of("a");
    }
  }

  private static String hash(AuditRecord record) {
    return Records.lines(record, "input").get(0).get("hmac_sha256").getAsString();
  }

  @Test
  void onlyTheKeyConfirmsAnInput() throws Exception {
    AuditRecord record = recordOf("answer", SMALL);
    Path keyFile = folder.resolve("audit.key");
    AuditKey key = AuditKey.read(keyFile);

    assertThat(key.inputNames(record.file(), Files.write(folder.resolve("in"), SMALL)))
        .containsExactly("answer");
    assertThat(key.inputNames(record.file(), "no".getBytes(UTF_8))).isEmpty();
    assertThatThrownBy(
            () -> AuditKey.readOrCreate(folder.resolve("other")).inputNames(record.file(), SMALL))
        .hasMessageContaining("another audit key");

    String own = key.revealKeyOf(record.file());
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(HexFormat.of().parseHex(own), "HmacSHA256"));
    assertThat(hash(record)).isEqualTo(HexFormat.of().formatHex(mac.doFinal(SMALL)));
    String secret = Files.readString(keyFile).replaceAll("(?s).*key = ", "").strip();
    assertThat(record.file()).content().doesNotContain(own, secret, Sha256.hex(SMALL));
  }

  @Test
  void twoRunsOnOneInputKeepTwoRecordsThatCannotBeLinked() {
    AuditRecord first = recordOf("answer", SMALL);
    AuditRecord second = recordOf("answer", SMALL);

    assertThat(first.file()).isNotEqualTo(second.file());
    assertThat(hash(first)).isNotEqualTo(hash(second));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyTheOwnerCanReadKeyAndRecord() throws IOException {
    for (Path file : List.of(recordOf("answer", SMALL).file(), folder.resolve("audit.key"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void anyTextStaysOnItsLineEvenInAnInterruptedThread() {
    String name = "q\"\\u0041\n\u2028\u202e  \u00e9\ud83d\ude00$1";
    AuditKey key = AuditKey.readOrCreate(folder.resolve("audit.key"));
    AuditRecord record;
    try (Audit audit = Records.open(folder)) {
      record = audit.of("../\ud800" + name);
      Thread.currentThread().interrupt();
      record.input(name, SMALL);
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(record.file()).hasParent(folder.resolve("records"));
    assertThat(Records.lines(record, "input").get(0).get("name").getAsString()).isEqualTo(name);
    assertThat(key.inputNames(record.file(), SMALL)).containsExactly(name);
  }

  @Test
  void aKeyThatAKillLeftEmptyIsMadeButADamagedOneIsKept() throws IOException {
    Path file = Files.createFile(folder.resolve("audit.key"));
    AuditKey.readOrCreate(file);
    String damaged = Files.readString(file).replaceFirst("(?m)^key = .", "key = ");
    Files.writeString(file, damaged);

    assertThatThrownBy(() -> AuditKey.readOrCreate(file))
        .hasMessageContaining("the key is damaged");
    assertThat(file).hasContent(damaged);
  }

  /** The sample's hashes were worked out with Python's hmac. */
  @Test
  void theFirstVersionOpensAndALaterOneIsRefused() throws Exception {
    Path stored = Path.of(AuditKeyTest.class.getResource("/formats/0.2.0/audit").toURI());
    Path record = stored.resolve("record.jsonl");
    AuditKey key = AuditKey.read(stored.resolve("test-only.key"));
    assertThat(key.inputNames(record, "v\n1\n".getBytes(UTF_8))).containsExactly("table of a");

    Path later =
        Files.writeString(
            folder.resolve("later"),
            Files.readString(record).replace("\"version\":1", "\"version\":2"));
    assertThatThrownBy(() -> key.inputNames(later, SMALL)).hasMessageContaining("version 2");
    assertThatThrownBy(() -> key.inputNames(stored.resolve("test-only.key"), SMALL))
        .hasMessageContaining("not an audit record");
  }
}
