package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedArithmetic;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.LinearWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Finds the rows for which ONNX Runtime would fail, or give NaN: those with a category that an
 * encoder must know, or with a missing number that nothing fills in. Only the model's owner could
 * see that in the clear.
 */
final class Rejections {
  private final GraphDraft draft;
  private final LinearWriter linear;
  private final List<String> counts = new ArrayList<>();
  private final List<TracedTable> computedWith = new ArrayList<>();
  private final Set<String> inputs = new HashSet<>();

  Rejections(GraphDraft draft, LinearWriter linear) {
    this.draft = draft;
    this.linear = linear;
  }

  /** Rejects a row that has a positive number in this value, which has no negative ones. */
  void add(String count) {
    counts.add(count);
  }

  /** Rejects a row in which this table has NaN. */
  void addMissing(TracedTable table) {
    if (table.isReal() && !table.isConstant()) {
      computedWith.add(table);
    }
  }

  /** The same for one of the graph's inputs, whose columns are not known. */
  void addInput(String name) {
    inputs.add(name);
  }

  /** The booleans that tell the rows, if any can be rejected. */
  Optional<String> write() {
    computedWith.forEach(this::writeEncoded);
    writeCells();
    return counts.isEmpty()
        ? Optional.empty()
        : Optional.of(draft.cast(draft.node(MlOperators.REJECTED, counts), ElementType.BOOL));
  }

  /** An encoder may have NaN among its results. */
  private void writeEncoded(TracedTable table) {
    List<TracedColumn> columns =
        table.columns().stream()
            .map(column -> column.stepped() ? column : TracedColumn.constant(0))
            .toList();
    TracedTable missing =
        TracedArithmetic.isNaN(
            TracedTable.of(
                table.type(),
                table.shape(),
                columns,
                new CellReads(Set.of(), table.reads().steps(), Set.of())));
    if (missing.columns().stream().anyMatch(column -> !column.cuts().isEmpty())) {
      add(linear.total(missing));
    }
  }

  /**
   * Counts the missing cells that are needed. An input that is not coded has none to begin with.
   */
  private void writeCells() {
    Map<String, CellSource> coded = new LinkedHashMap<>();
    draft.ordered().forEach(source -> coded.putIfAbsent(source.name(), source));
    Map<CellSource, long[]> needed = neededCells(coded.keySet());
    if (needed.values().stream().flatMapToLong(LongStream::of).anyMatch(cell -> cell != 0)) {
      needed.forEach(
          (source, cells) ->
              add(
                  draft.node(
                      "MatMul",
                      draft.node("Reshape", missing(source), draft.setting(-1, source.width())),
                      draft.confidential(cells, source.width(), 1))));
    }
    coded.values().stream()
        .filter(source -> inputs.contains(source.name()))
        .forEach(source -> add(missing(source)));
  }

  /**
   * For each of these inputs that is computed with, 1 in the columns whose NaN nothing fills in.
   */
  private Map<CellSource, long[]> neededCells(Set<String> names) {
    Map<CellSource, long[]> needed = new LinkedHashMap<>();
    for (TracedTable table : computedWith) {
      table.reads().valued().stream()
          .filter(source -> source.isInput() && names.contains(source.name()))
          .forEach(source -> needed.computeIfAbsent(source, key -> draft.allocate(key.width(), 1)));
      for (TracedColumn column : table.columns()) {
        CellSource.Place place = column.place();
        long[] cells = place == null || column.stepped() ? null : needed.get(place.source());
        if (place != null
            && cells != null
            && Double.isNaN(TracedColumn.real(column.at(place.domain().missing())))) {
          cells[place.index()] = 1;
        }
      }
    }
    return needed;
  }

  private String missing(CellSource source) {
    return draft.node(MlOperators.MISSING, draft.cellsOf(source));
  }
}
