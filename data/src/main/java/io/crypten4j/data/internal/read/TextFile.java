package io.crypten4j.data.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.formats.FileKind;
import io.crypten4j.data.internal.formats.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that is known to be text in this encoding, and within the limits on size.
 *
 * @param filledLines about how many rows hold a value, which is known before any is kept in memory
 * @param notes names the encoding, unless the file reads the same as UTF-8
 */
public record TextFile(
    Path path, FileKind kind, Charset charset, long filledLines, List<String> notes) {
  private static final String REMEDY =
      "name the encoding with --encoding, or save the file as UTF-8";
  private static final char UNDECODABLE = '\uFFFD';

  /** Finds the encoding unless it is given, and refuses what is no text. */
  static TextFile inspect(Path path, FileKind kind, @Nullable Charset encoding) throws IOException {
    byte[] sample = Encodings.sample(kind.open(path));
    Charset charset = encoding == null ? Encodings.detect(sample) : encoding;
    Scan scan = scan(path, kind, charset);
    if (scan.firstBadLine() > 0) {
      throw damaged(path, scan.firstBadLine(), "not " + charset);
    }
    String asUtf8 = new String(sample, UTF_8);
    boolean someUtf8 = asUtf8.chars().anyMatch(c -> c > 127 && c != UNDECODABLE);
    // Nearly all bytes are Windows-1252, so only this shows a file that is partly UTF-8.
    if (encoding == null && charset.equals(Encodings.WESTERN) && someUtf8) {
      throw damaged(path, scan(path, kind, UTF_8).firstBadLine(), "not UTF-8 like other lines");
    }
    if (charset.equals(UTF_8) || asUtf8.equals(new String(sample, charset))) {
      return new TextFile(path, kind, charset, scan.filledLines(), List.of());
    }
    String note = path + " was read as " + charset;
    if (encoding == null) {
      note += "; if that is not its encoding, give --encoding";
    } else if (someUtf8 && asUtf8.indexOf(UNDECODABLE) < 0) {
      note += ", but looks like UTF-8; --encoding NAME=CHARSET sets one owner's encoding alone";
    }
    return new TextFile(path, kind, charset, scan.filledLines(), List.of(note));
  }

  private static DataException damaged(Path path, long line, String otherCause) {
    return DataErrors.at(path, line, "the text is damaged, or " + otherCause + "; " + REMEDY);
  }

  Reader open() throws IOException {
    return open(path, kind, charset);
  }

  private static Reader open(Path path, FileKind kind, Charset charset) throws IOException {
    return new BufferedReader(new InputStreamReader(kind.open(path), charset));
  }

  private record Scan(long firstBadLine, long filledLines) {}

  private static Scan scan(Path path, FileKind kind, Charset charset) throws IOException {
    long line = 1;
    long firstBadLine = 0;
    int length = 0;
    char previous = 0;
    long filledLines = 0;
    boolean filled = false;
    boolean quoted = false;
    char[] buffer = new char[1 << 16];
    try (Reader in = open(path, kind, charset)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        for (int i = 0; i < count; i++) {
          char c = buffer[i];
          if (c == '"') {
            quoted = !quoted;
          } else if (!filled && c > ' ' && c != ',' && c != ';' && c != '|') {
            filled = true;
            filledLines++;
          }
          if (c == '\r' || c == '\n') {
            filled = filled && quoted;
            line += c == '\n' && previous == '\r' ? 0 : 1;
            length = 0;
          } else if (++length > Limits.MAX_ROW_CHARS) {
            throw tooLong(path, line);
          } else if (c == UNDECODABLE) {
            firstBadLine = firstBadLine == 0 ? line : firstBadLine;
          }
          previous = c;
        }
      }
    }
    return new Scan(firstBadLine, filledLines);
  }

  static DataException tooLong(Path path, long line) {
    return DataErrors.at(
        path, line, "the line is longer than the limit of " + Limits.MAX_ROW_CHARS + " characters");
  }
}
