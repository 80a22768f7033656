package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What the recipient of a {@link JointPrediction} gets. */
public final class Predictions {
  private static final Pattern FORMULA =
      Pattern.compile("(?s)\\s*[=+\\-@\\uFF1D\\uFF0B\\uFF0D\\uFF20].+");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;|\\t\\r\\n]");

  private final String idColumn;
  private final List<String> ids;
  private final List<String> values;

  Predictions(String idColumn, List<String> ids, List<String> values) {
    this.idColumn = idColumn;
    this.ids = List.copyOf(ids);
    this.values = List.copyOf(values);
  }

  /** The ids of the scored rows, in the order of the recipient's table. */
  public List<String> ids() {
    return ids;
  }

  /** For each id, a class's name or a decimal number in the label's units. */
  public List<String> values() {
    return values;
  }

  /**
   * Writes them as CSV, replacing any earlier file in one step. Text that a spreadsheet would run
   * as a formula gets an apostrophe in front.
   */
  public void write(Path file) {
    WholeFile.write(
        file,
        out -> {
          out.write(line(idColumn, "prediction"));
          for (int row = 0; row < ids.size(); row++) {
            out.write(line(ids.get(row), values.get(row)));
          }
        });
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
