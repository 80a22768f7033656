package io.crypten4j.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.crypten4j.core.audit.AuditRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An audit record as sentences, one for each of its lines. */
final class AuditView {
  private static final Map<String, String> STATUSES =
      Map.of("0", "success", "2", "bad input or an overflow", "3", "another member's failure");

  private AuditView() {}

  static List<String> of(Path record) {
    List<String> shown = new ArrayList<>();
    boolean ended = false;
    for (String text : AuditRecord.readLines(record)) {
      try {
        JsonObject line = JsonParser.parseString(text).getAsJsonObject();
        shown.add(printable(text(line, "time") + "  " + sentence(line) + repeats(line)));
        ended |= text(line, "event").matches("end|interrupted");
      } catch (JsonParseException | IllegalStateException e) {
        throw new IllegalArgumentException(
            "%s is damaged in line %d".formatted(record, shown.size() + 1), e);
      }
    }
    if (!ended) {
      shown.add("The record has no end: its program is still running, or was killed.");
    }
    return shown;
  }

  private static String sentence(JsonObject line) {
    return switch (text(line, "event")) {
      case "start" ->
          "%s started %s, with release %s"
              .formatted(text(line, "member"), text(line, "program"), text(line, "release"));
      case "flags" -> "flags: " + text(line, "given");
      case "member" ->
          "%s %s has the fingerprint %s"
              .formatted(text(line, "role"), text(line, "name"), text(line, "fingerprint"));
      case "input" ->
          "input '%s'%s"
              .formatted(
                  text(line, "name"),
                  part(line, " has the keyed hash ", "hmac_sha256")
                      + part(line, " has no hash: ", "not_hashed"));
      case "session" ->
          "session of %s%s%s"
              .formatted(
                  text(line, "members"), part(line, ", job ", "job"), part(line, "; ", "terms"));
      case "agreed" -> "agreed: " + text(line, "options");
      case "disclosure" -> disclosure(line);
      case "session-end" -> "session " + text(line, "outcome") + part(line, ", job ", "job");
      case "exit" ->
          "exit status %s: %s"
              .formatted(
                  text(line, "status"),
                  STATUSES.getOrDefault(text(line, "status"), "a fault, or a full heap"));
      case "interrupted" -> "stopped by a signal, such as Ctrl-C";
      case "end" -> "end of the record";
      default -> text(line);
    };
  }

  private static String disclosure(JsonObject line) {
    String shape =
        line.has("shape")
            ? "[" + text(line, "shape") + "]"
            : "at most [" + text(line, "shape_at_most") + "]";
    String kind = text(line, "kind");
    // The purpose of an overflow's test is that of the reveal which follows.
    String what =
        !line.has("purpose")
            ? text(line, "what")
            : kind.matches("reveal|message")
                ? text(line, "purpose")
                : text(line, "what") + " (" + text(line, "purpose") + ")";
    return "%s%s to %s%s: %s"
        .formatted(
            kind,
            part(line, " from ", "from"),
            text(line, "to"),
            kind.equals("steps") ? "" : ", " + text(line, "type") + " " + shape,
            what);
  }

  private static String repeats(JsonObject line) {
    String count = text(line, "count");
    return count.isEmpty() || count.equals("1")
        ? ""
        : " (" + count + " times, until " + text(line, "last") + ")";
  }

  private static String part(JsonObject line, String lead, String field) {
    return text(line, field).isEmpty() ? "" : lead + text(line, field);
  }

  private static String text(JsonObject line, String field) {
    return line.has(field) ? text(line.get(field)) : "";
  }

  private static String text(JsonElement value) {
    if (value instanceof JsonArray array) {
      return array.asList().stream().map(AuditView::text).collect(Collectors.joining(", "));
    }
    if (value instanceof JsonObject object) {
      return object.entrySet().stream()
          .map(field -> field.getKey() + " = " + text(field.getValue()))
          .collect(Collectors.joining("; "));
    }
    return value.isJsonNull() ? "" : value.getAsString();
  }

  /** Other members chose some of the text. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }
}
