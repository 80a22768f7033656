package io.crypten4j.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.FileErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the check of an input needs from a record's file. */
record StoredRecord(Path file, String id, String keyFingerprint, String text) {
  private static final int START_BYTES = 512;
  private static final int MAX_BYTES = 256 << 20;
  private static final Pattern START =
      Pattern.compile(
          "\"format\":\""
              + AuditRecord.FORMAT
              + "\",\"version\":(\\d{1,9})"
              + "(?:,\"id\":\"([-0-9a-f]{36})\",\"key_sha256\":\"([0-9a-f]{64})\")?");
  private static final Pattern INPUT =
      Pattern.compile(
          "\\{\"time\":\"[^\"]*\",\"event\":\"input\",\"name\":\"(.*)\",\"hmac_sha256\":\"([0-9a-f]{64})\"}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u([0-9a-f]{4})|(.))");

  static StoredRecord read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      // Another kind of file is refused before it is read whole.
      byte[] head = in.readNBytes(START_BYTES);
      MatchResult start = start(file, new String(head, UTF_8));
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      all.writeBytes(head);
      all.writeBytes(in.readNBytes(MAX_BYTES));
      if (in.read() >= 0) {
        throw new IllegalArgumentException(
            file + " is over 256 MB, which is the most for an audit record");
      }
      return new StoredRecord(file, start.group(2), start.group(3), all.toString(UTF_8));
    } catch (IOException e) {
      throw FileErrors.cannot("read the audit record", file, e);
    }
  }

  private static MatchResult start(Path file, String head) {
    Matcher start = START.matcher(head.lines().findFirst().orElse(""));
    boolean found = start.find();
    if (found && Integer.parseInt(start.group(1)) != AuditRecord.VERSION) {
      throw new IllegalArgumentException(
          "%s is an audit record of version %s; this release reads version %s"
              .formatted(file, start.group(1), AuditRecord.VERSION));
    }
    if (!found || start.group(2) == null) {
      throw new IllegalArgumentException(
          file + " is not an audit record, or its first line was changed");
    }
    return start;
  }

  List<String> inputNames(String hash) {
    return text.lines()
        .map(INPUT::matcher)
        .filter(line -> line.matches() && line.group(2).equals(hash))
        .map(line -> ESCAPE.matcher(line.group(1)).replaceAll(StoredRecord::unescaped))
        .toList();
  }

  private static String unescaped(MatchResult escape) {
    return Matcher.quoteReplacement(
        escape.group(1) == null
            ? escape.group(2)
            : Character.toString(HexFormat.fromHexDigits(escape.group(1))));
  }
}
