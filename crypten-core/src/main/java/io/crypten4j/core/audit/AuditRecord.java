package io.crypten4j.core.audit;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * One member's record: a file with a JSON object on each line, which only its owner can read. A
 * line is in the file when its call returns, so a killed program loses none. If it cannot be
 * written, the call throws {@link java.io.UncheckedIOException}.
 */
public final class AuditRecord {
  static final String FORMAT = "crypten4j-audit";
  static final int VERSION = 1;

  /** Not from a manifest, which a checkout lacks and a shaded jar replaces. */
  private static final String RELEASE = "0.2.0";

  private static final DateTimeFormatter IN_FILE_NAMES =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Path file;
  private final RecordKey key;
  private final RecordFile lines;

  AuditRecord(Path folder, AuditKey auditKey, String program, String member) {
    String id = UUID.randomUUID().toString();
    key = auditKey.forRecord(id);
    file =
        folder.resolve(
            "%s-%s-%s-%s.jsonl"
                .formatted(
                    IN_FILE_NAMES.format(Instant.now()),
                    safe(program),
                    safe(member),
                    id.substring(0, 8)));
    lines = new RecordFile(file);
    Map<String, Object> start = new LinkedHashMap<>();
    start.put("format", FORMAT);
    start.put("version", VERSION);
    start.put("id", id);
    start.put("key_sha256", key.fingerprint());
    start.put("release", RELEASE);
    start.put("program", program);
    start.put("member", member);
    note("start", start);
  }

  /**
   * The lines of a record's file, each a JSON object.
   *
   * @throws IllegalArgumentException if it is no record, or one of a later version
   */
  public static List<String> readLines(Path file) {
    return StoredRecord.read(file).text().stripTrailing().lines().toList();
  }

  /** Where the record is. */
  public Path file() {
    return file;
  }

  /** Adds the keyed hash of a file. Its path and its size stay out of the record. */
  public void input(String name, Path input) {
    input(name, key.hash(input));
  }

  /** Adds the keyed hash of an input that is no file. */
  public void input(String name, byte[] content) {
    input(name, key.hash(content));
  }

  private void input(String name, String hash) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("hmac_sha256", hash);
    note("input", fields);
  }

  /**
   * Adds a line, unless the record has just that line already.
   *
   * @param fields texts, whole numbers, booleans, and lists and maps of them. They are written as
   *     they are, so none may be private
   */
  public void note(String event, Map<String, ?> fields) {
    lines.note(Json.members(event, fields));
  }

  /** Like {@link #note}, for what may happen often. The one line says how often, and when last. */
  public void count(String event, Map<String, ?> fields) {
    lines.count(Json.members(event, fields));
  }

  void close() {
    lines.close(Json.members("end", Map.of()));
  }

  private static String safe(String name) {
    return name.substring(0, Math.min(name.length(), 64)).replaceAll("[^\\w.-]", "_");
  }
}
