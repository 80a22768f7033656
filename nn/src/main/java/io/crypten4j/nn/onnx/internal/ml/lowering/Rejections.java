package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.core.Shape;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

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

  /** Rejects a row that has a one in this value. */
  void add(String ones) {
    counts.add(ones);
  }

  /** Rejects a row in which this table has NaN. */
  void addMissing(TracedTable table) {
    computedWith.add(table);
  }

  /** The same for one of the graph's inputs. */
  void addInput(String name) {
    inputs.add(name);
  }

  /**
   * The booleans that tell the rows, if any can be rejected. An input that is not coded has no NaN
   * to begin with.
   */
  Optional<String> write() {
    Set<CellSource> coded = new LinkedHashSet<>(draft.ordered());
    for (CellSource source : coded) {
      if (inputs.contains(source.name())) {
        addMissing(TracedTable.of(source, ElementType.DOUBLE, Shape.of(1, source.width())));
      }
    }
    for (TracedTable table : computedWith) {
      Set<CellSource> valued = new LinkedHashSet<>(table.reads().valued());
      valued.retainAll(coded);
      List<TracedColumn> columns =
          table.columns().stream()
              .map(
                  column ->
                      column.stepped()
                              || valued.contains(Objects.requireNonNull(column.place()).source())
                          ? column
                          : TracedColumn.constant(0))
              .toList();
      TracedTable missing =
          TracedArithmetic.isNaN(
              TracedTable.of(
                  table.type(),
                  table.shape(),
                  columns,
                  new CellReads(valued, table.reads().steps(), Set.of())));
      if (missing.columns().stream().anyMatch(column -> !column.cuts().isEmpty())) {
        add(linear.integers(missing));
      }
    }
    return counts.isEmpty()
        ? Optional.empty()
        : Optional.of(draft.cast(draft.node(MlOperators.REJECTED, counts), ElementType.BOOL));
  }
}
