package io.crypten4j.test.audit;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.Strictness;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.core.audit.AuditRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads audit records with a strict parser that is not the library's. */
final class Records {
  private static final Gson JSON = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  private Records() {}

  static Audit open(Path folder) {
    return Audit.open(
        folder.resolve("records"), AuditKey.readOrCreate(folder.resolve("audit.key")), "test");
  }

  static List<JsonObject> lines(AuditRecord record, String event) {
    return AuditRecord.readLines(record.file()).stream()
        .map(line -> JSON.fromJson(line, JsonObject.class))
        .filter(line -> line.get("event").getAsString().equals(event))
        .toList();
  }

  /** Each as "kind from>to type shape xCOUNT purpose". */
  static List<String> disclosures(AuditRecord record) {
    return lines(record, "disclosure").stream()
        .map(
            line ->
                "%s %s>%s %s %s x%s %s"
                    .formatted(
                        Stream.of("kind", "from", "to", "type", "shape", "count", "purpose")
                            .map(
                                field ->
                                    line.has(field)
                                        ? line.get(field).toString().replace("\"", "")
                                        : "")
                            .toArray())
                    .strip())
        .toList();
  }
}
