package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the recipient of a {@link JointPrediction} gets.
 *
 * @param values for each id, a class's name or a decimal number in the label's units
 */
public record Predictions(String idColumn, List<String> ids, List<String> values) {
  private static final Pattern FORMULA =
      Pattern.compile("(?s)\\s*[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20].+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;|\\t\\r\\n]");

  /** Copies the lists. */
  public Predictions {
    if (ids.size() != values.size()) {
      throw new IllegalArgumentException(
          "there are "
              + ids.size()
              + " ids and "
              + values.size()
              + " predictions; expected one for each");
    }
    ids = List.copyOf(ids);
    values = List.copyOf(values);
  }

  /**
   * Writes the folder's {@code predictions.csv} in one step, and returns its path. Text that a
   * spreadsheet would run as a formula gets an apostrophe in front.
   */
  public Path writeTo(Path folder) {
    Path file = folder.resolve("predictions.csv");
    WholeFile.write(
        file,
        out -> {
          out.write(line(idColumn, "prediction"));
          for (int row = 0; row < ids.size(); row++) {
            out.write(line(ids.get(row), values.get(row)));
          }
        });
    return file;
  }

  @Override
  public String toString() {
    return "Predictions[" + Text.count(ids.size(), "row") + "]";
  }

  private static byte[] line(String id, String value) {
    return (cell(id) + "," + cell(value) + "\n").getBytes(UTF_8);
  }

  private static String cell(String text) {
    boolean formula = FORMULA.matcher(text).matches() && !NUMBER.matcher(text).matches();
    String safe = formula ? "'" + text : text;
    return NEEDS_QUOTES.matcher(safe).find() ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
  }
}
