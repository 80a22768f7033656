package io.crypten4j.federated.internal.quota;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.SettingsFile;
import io.crypten4j.comm.spi.Sha256;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The rows that clients have used, and their own limits. Rows are entered under a client's name and
 * under its key, so that neither a new key nor a new name starts from zero.
 */
public final class QuotaBook {
  private static final long MAX_ROWS = 1_000_000_000_000_000L;
  private static final String FORMAT = "crypten4j quota ";
  private static final int VERSION = 1;
  private static final String CHECKSUM = "sha256 ";
  private static final Pattern ENTRY = Pattern.compile("(client|key|limit) (\\S+) ([0-9]{1,16})");

  /** By the first two words of each line of the file. */
  private final SortedMap<String, Long> entries = new TreeMap<>();

  public static long checkedLimit(long rows) {
    if (rows < 0 || rows > MAX_ROWS) {
      throw new IllegalArgumentException("the quota is " + rows + " rows; expected 0 to 10^15");
    }
    return rows;
  }

  public long used(String client, String key) {
    return Math.max(used(client), entries.getOrDefault("key " + key, 0L));
  }

  public long used(String client) {
    return entries.getOrDefault("client " + client, 0L);
  }

  public void charge(String client, String key, long rows) {
    long used = used(client, key) + rows;
    entries.put("client " + client, used);
    entries.put("key " + key, used);
  }

  public OptionalLong limit(String client) {
    Long rows = entries.get("limit " + client);
    return rows == null ? OptionalLong.empty() : OptionalLong.of(rows);
  }

  public void setLimit(String client, long rows) {
    entries.put("limit " + SettingsFile.validName(client), checkedLimit(rows));
  }

  /** Those who have used rows or have a limit, sorted. */
  public List<String> clients() {
    return entries.keySet().stream()
        .filter(entry -> !entry.startsWith("key "))
        .map(entry -> entry.substring(entry.indexOf(' ') + 1))
        .distinct()
        .sorted()
        .toList();
  }

  public byte[] toBytes() {
    StringBuilder text = new StringBuilder(FORMAT + VERSION + "\n");
    entries.forEach((entry, rows) -> text.append(entry).append(' ').append(rows).append('\n'));
    return (text + checksumLine(text.toString())).getBytes(UTF_8);
  }

  /** The source names the bytes in errors. */
  public static QuotaBook parse(byte[] bytes, String source) {
    // An editor may change the ends of lines and the space around them, which mean nothing.
    String text =
        new String(bytes, UTF_8)
            .replace('\uFEFF', ' ')
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .map(line -> line + "\n")
            .collect(Collectors.joining());
    String first = text.lines().findFirst().orElse("");
    if (!first.matches(FORMAT + "[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          "%s is not a quota file, which starts with '%s'".formatted(source, FORMAT + VERSION));
    }
    if (!first.equals(FORMAT + VERSION)) {
      throw new IllegalArgumentException(
          "%s is a quota file of version %s; this release reads version %d"
              .formatted(source, first.substring(FORMAT.length()), VERSION));
    }
    String body = text.substring(0, text.lastIndexOf("\n" + CHECKSUM) + 1);
    if (!text.equals(body + checksumLine(body))) {
      throw damaged(source);
    }
    QuotaBook book = new QuotaBook();
    for (String line : body.lines().skip(1).toList()) {
      Matcher entry = ENTRY.matcher(line);
      if (!entry.matches()
          || Long.parseLong(entry.group(3)) > MAX_ROWS
          || book.entries.put(entry.group(1) + " " + entry.group(2), Long.valueOf(entry.group(3)))
              != null) {
        throw damaged(source);
      }
    }
    return book;
  }

  private static String checksumLine(String body) {
    return CHECKSUM + Sha256.hex(body) + "\n";
  }

  private static IllegalArgumentException damaged(String source) {
    return new IllegalArgumentException(
        source
            + " is damaged, or was edited where 'crypten quota --set' was needed; restore it, or stop the server and delete it"
            + " to give every client its full quota again");
  }
}
