package io.crypten4j.data.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes CSV as an {@link AtomicFile}, with cells that no spreadsheet runs as a formula. */
public final class CsvFile {
  private static final Pattern FORMULA =
      Pattern.compile("(?s)\\s*[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20].+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;|\\t\\r\\n]");

  private CsvFile() {}

  public static void write(Path file, List<String> header, Stream<List<String>> rows) {
    AtomicFile.write(
        file,
        out -> {
          out.write(line(header));
          for (Iterator<List<String>> rest = rows.iterator(); rest.hasNext(); ) {
            out.write(line(rest.next()));
          }
        });
  }

  private static byte[] line(List<String> cells) {
    return cells.stream()
        .map(CsvFile::cell)
        .collect(Collectors.joining(",", "", "\n"))
        .getBytes(UTF_8);
  }

  private static String cell(String text) {
    boolean formula = FORMULA.matcher(text).matches() && !NUMBER.matcher(text).matches();
    String safe = formula ? "'" + text : text;
    return NEEDS_QUOTES.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }
}
