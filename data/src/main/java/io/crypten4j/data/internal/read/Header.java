package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.formats.Limits;
import io.crypten4j.data.internal.text.Text;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A line read as column names. One known name settles both the separator and where a title ends.
 *
 * @param offset the number of characters before the line
 */
record Header(int line, int offset, char separator, List<String> names) {
  static final int MAX_LINE = 50;
  private static final int NAMES_SHOWN = 8;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  static Header find(TextFile file, String knownColumn) throws IOException {
    return choose(file.path(), knownColumn, readings(start(file)), file.notes());
  }

  /** Among the readings of a file's first lines. The notes end a message that none fits. */
  static Header choose(Path file, String knownColumn, List<Header> readings, List<String> notes) {
    String key = Text.columnKey(knownColumn);
    Header best = null;
    for (Header reading : readings) {
      // A detail above the table, such as "ID,17", loses to a wider line.
      if (reading.has(key) && (best == null || reading.span() > best.span())) {
        best = reading;
      }
    }
    if (best == null) {
      // A wrong encoding may be why the name is not found.
      String problem = absence(file, knownColumn, readings);
      throw new DataException(
          problem + notes.stream().map(note -> "; " + note).collect(Collectors.joining()));
    }
    for (Header above : readings) {
      if (above.line < best.line
          && above.separator == best.separator
          && best.width() >= 3
          && above.width() >= best.width()) {
        throw DataErrors.at(
            file,
            above.line,
            "a full row stands above line "
                + best.line
                + ", which names "
                + Text.quote(knownColumn)
                + "; expected one row of column names, above all data");
      }
    }
    return best;
  }

  static CSVFormat format(char separator) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  boolean has(String key) {
    return names.stream().anyMatch(name -> Text.columnKey(name).equals(key));
  }

  /** The number of cells up to the last that is not empty. */
  int span() {
    int span = names.size();
    while (span > 0 && names.get(span - 1).isEmpty()) {
      span--;
    }
    return span;
  }

  private long width() {
    return names.stream().filter(name -> !name.isEmpty()).count();
  }

  private static String start(TextFile file) throws IOException {
    char[] buffer = new char[Limits.MAX_ROW_CHARS];
    int length = 0;
    try (Reader in = file.open()) {
      for (int count = 0; count >= 0 && length < buffer.length; length += Math.max(count, 0)) {
        count = in.read(buffer, length, buffer.length - length);
      }
    }
    return new String(buffer, 0, length);
  }

  /** Each of the first lines, split at each separator. */
  private static List<Header> readings(String text) throws IOException {
    List<Header> readings = new ArrayList<>();
    int offset = text.startsWith("\uFEFF") ? 1 : 0;
    for (int line = 1; line <= MAX_LINE && offset < text.length(); line++) {
      for (char separator : SEPARATORS) {
        readings.add(new Header(line, offset, separator, split(text, offset, separator)));
      }
      while (offset < text.length() && text.charAt(offset) != '\n' && text.charAt(offset) != '\r') {
        offset++;
      }
      offset += text.startsWith("\r\n", offset) ? 2 : 1;
    }
    return readings;
  }

  private static List<String> split(String text, int offset, char separator) throws IOException {
    Reader in = new StringReader(text);
    in.skip(offset);
    try (CSVParser parser = format(separator).parse(in)) {
      Iterator<CSVRecord> records = parser.iterator();
      return records.hasNext() ? records.next().stream().map(Text::clean).toList() : List.of();
    } catch (UncheckedIOException quotesDoNotFitThisSeparator) {
      return List.of();
    }
  }

  private static String absence(Path file, String column, List<Header> readings) {
    Header widest = readings.stream().max(Comparator.comparingLong(Header::width)).orElse(null);
    if (widest == null || widest.width() == 0) {
      return file + " is empty; expected a row of column names, then data";
    }
    String problem = file + " has no column " + Text.quote(column);
    // Without a header the line is data, which no message may show.
    if (widest.width() < 2 || widest.names.stream().anyMatch(Header::looksLikeData)) {
      String separated = widest.width() < 2 ? " separated by commas, semicolons or tabs" : "";
      return problem + "; expected it in a row of names" + separated;
    }
    return problem + "; line " + widest.line + " names " + listed(widest.names);
  }

  static String listed(List<String> names) {
    return names.stream().limit(NAMES_SHOWN).map(Text::quote).collect(Collectors.joining(", "))
        + (names.size() > NAMES_SHOWN ? ", ..." : "");
  }

  private static boolean looksLikeData(String cell) {
    return cell.chars().filter(Character::isDigit).count() * 2 > cell.length();
  }
}
