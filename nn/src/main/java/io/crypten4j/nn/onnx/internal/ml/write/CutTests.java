package io.crypten4j.nn.onnx.internal.ml.write;

import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellCut;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The results of some cuts, as a matrix of zeros and ones. A step function is linear in them.
 *
 * @param name the matrix, or the empty name if there are no cuts
 * @param count its width, which is padded
 */
public record CutTests(String name, int count, Map<CellCut, Integer> columns) {
  public static final CutTests NONE = new CutTests("", 0, Map.of());

  /** Takes one term of a step function, whose weight is the level before less the level after. */
  @FunctionalInterface
  public interface Term {
    void add(int column, long before, long after);
  }

  public static CutTests write(GraphDraft draft, Set<CellReads.Group> groups) {
    long capacity = groups.stream().mapToLong(group -> group.capacity).sum();
    if (capacity == 0) {
      return NONE;
    }
    Set<CellSource> sources = new LinkedHashSet<>();
    Map<CellCut, Integer> columns = new LinkedHashMap<>();
    for (CellReads.Group group : groups) {
      sources.addAll(group.sources);
      group.cuts.forEach(cut -> columns.putIfAbsent(cut, columns.size()));
    }
    int count = PaddedSizes.of(capacity);
    TestMatrix tests = new TestMatrix(draft, sources, NONE, count);
    columns.forEach((cut, column) -> tests.set(column, cut, true, false));
    return new CutTests(tests.write(MlOperators.TESTS), count, columns);
  }

  public int column(CellCut cut) {
    return Objects.requireNonNull(columns.get(cut));
  }

  /**
   * Gives a term for each cut, and then the constant one, whose column is the count and whose level
   * after is the zero.
   */
  public void forTerms(TracedColumn steps, Term term, long zero) {
    long[] levels = steps.levels();
    for (int i = 0; i < steps.cuts().size(); i++) {
      term.add(column(steps.cuts().get(i)), levels[i], levels[i + 1]);
    }
    term.add(count, levels[levels.length - 1], zero);
  }
}
