package io.crypten4j.core.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lines of a record. A repeated line ends in a tally of fixed width, which is rewritten in
 * place: the file stays small, and is exact whenever the process dies.
 */
final class RecordFile {
  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

  /** A line that was forgotten is written anew, so nothing is lost. */
  private static final int REMEMBERED_LINES = 20_000;

  private static final int COUNT_DIGITS = 13;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private record Tally(long position, long count) {}

  private final Path path;

  /** Not a channel, which an interrupt of any thread that uses it would close for all. */
  private final RandomAccessFile file;

  private final Map<String, Tally> written = new LinkedHashMap<>(16, 0.75f, true);
  private long length;
  private boolean closed;

  RecordFile(Path path) {
    this.path = path;
    try {
      FileDraft.createPrivate(path).close();
      file = new RandomAccessFile(path.toFile(), "rw");
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  synchronized void note(String members) {
    if (written.get(members) == null) {
      append(members, "");
      remember(members, new Tally(length, 0));
    }
  }

  synchronized void count(String members) {
    String key = members + ",";
    Tally before = written.get(key);
    if (before == null) {
      String tally = tally(1);
      append(key, tally);
      remember(key, new Tally(length - tally.length() - "}\n".length(), 1));
    } else {
      write(before.position(), tally(before.count() + 1).getBytes(UTF_8));
      remember(key, new Tally(before.position(), before.count() + 1));
    }
  }

  /** Every disclosure is in the file by now, so a failure must not fail the program. */
  synchronized void close(String lastMembers) {
    if (closed) {
      return;
    }
    try (file) {
      append(lastMembers, "");
      file.getFD().sync();
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("could not end the audit record {}: {}", path, e.getMessage());
    }
    closed = true;
  }

  private static String tally(long count) {
    String digits = Long.toString(count);
    return "\"last\":\""
        + TIME.format(Instant.now())
        + "\",\"count\":"
        + digits
        + " ".repeat(COUNT_DIGITS - digits.length());
  }

  private void append(String members, String tally) {
    byte[] line =
        ("{\"time\":\"" + TIME.format(Instant.now()) + "\"," + members + tally + "}\n")
            .getBytes(UTF_8);
    write(length, line);
    length += line.length;
  }

  private void write(long position, byte[] bytes) {
    if (closed) {
      throw new IllegalStateException("the audit is closed; close it after its last session");
    }
    try {
      file.seek(position);
      file.write(bytes);
    } catch (IOException e) {
      try {
        // A full disk may have taken half a line.
        file.setLength(length);
      } catch (IOException also) {
        e.addSuppressed(also);
      }
      throw cannotWrite(e);
    }
  }

  private void remember(String key, Tally tally) {
    written.put(key, tally);
    if (written.size() > REMEMBERED_LINES) {
      written.remove(written.keySet().iterator().next());
    }
  }

  private UncheckedIOException cannotWrite(IOException cause) {
    return FileErrors.cannot("write the audit record", path, cause);
  }
}
