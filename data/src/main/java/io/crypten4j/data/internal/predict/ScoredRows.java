package io.crypten4j.data.internal.predict;

import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * What the recipient of a prediction gets, as text.
 *
 * @param probabilities by class, each row's; empty unless they were revealed
 * @param repaired for each row, whether a value was capped or unknown
 */
public record ScoredRows(
    List<String> idColumns,
    List<String> ids,
    List<String> values,
    Map<String, List<Double>> probabilities,
    List<Boolean> repaired) {
  private static final int MAX_NAMED = 10;

  /** Puts the answers for a table's rows in the order of its file. */
  static ScoredRows of(
      CsvTable table,
      IdColumns id,
      LabelDecoding decoding,
      ModelOutputs answers,
      Consumer<String> notes) {
    double[] values = answers.answers();
    boolean[] repaired = answers.repaired().toBooleans();
    List<Integer> order =
        IntStream.range(0, table.rows())
            .boxed()
            .sorted(Comparator.comparingInt(table::line))
            .toList();
    List<String> lines =
        order.stream().filter(row -> repaired[row]).map(row -> "" + table.line(row)).toList();
    if (!lines.isEmpty()) {
      notes.accept(
          "%s: some owner's value was capped or unknown to the model in %s, so those predictions are less sure: line %s%s"
              .formatted(
                  table.file(),
                  Text.count(lines.size(), "row"),
                  String.join(", ", lines.subList(0, Math.min(lines.size(), MAX_NAMED))),
                  lines.size() > MAX_NAMED ? ", ..." : ""));
    }
    Map<String, List<Double>> probabilities = new LinkedHashMap<>();
    if (answers.hasProbabilities()) {
      double[] all = answers.probabilities();
      int classes = decoding.classes().size();
      for (String name : decoding.classes()) {
        int index = probabilities.size();
        probabilities.put(name, order.stream().map(row -> all[row * classes + index]).toList());
      }
    }
    return new ScoredRows(
        id.names(),
        order.stream().map(id.spellings(table)::get).toList(),
        order.stream().map(row -> decoding.text(values[row])).toList(),
        probabilities,
        order.stream().map(row -> repaired[row]).toList());
  }

  @Override
  public String toString() {
    return "ScoredRows[" + Text.count(ids.size(), "row") + "]";
  }
}
