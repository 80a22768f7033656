package io.crypten4j.nn.onnx.internal.ml.write;

import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellCut;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Tests on cells, as the rows of a matrix whose product with a row's features is negative where
 * they hold.
 */
public final class TestMatrix {
  private final GraphDraft draft;
  private final Map<CellSource, Integer> starts = new LinkedHashMap<>();
  private final CutTests earlier;
  private final int width;
  private final long[] words;

  /** All tests fail until they are set. */
  public TestMatrix(GraphDraft draft, Set<CellSource> sources, CutTests earlier, int tests) {
    this.draft = draft;
    this.earlier = earlier;
    long next = 0;
    for (CellSource source : sources) {
      starts.put(source, (int) next);
      next += source.domain().isReal() ? 2L * source.width() + 3 : source.width();
    }
    words = draft.allocate(tests, next + earlier.count() + 1);
    width = (int) next + earlier.count() + 1;
  }

  /**
   * Whether a step function of zeros and ones needs no earlier tests, if its cell's source is here.
   */
  public static boolean isThreshold(TracedColumn test) {
    return test.cuts().stream().filter(cut -> !cut.isPresence()).count() <= 1;
  }

  /** Sets a test from such a function. */
  public void setThreshold(int test, TracedColumn holds) {
    if (holds.cuts().isEmpty()) {
      setFromEarlier(test, holds);
      return;
    }
    long[] levels = holds.levels();
    set(test, holds.cuts().get(0), levels[0] != 0, levels[levels.length - 1] != 0);
  }

  /**
   * Sets a test from any step function of zeros and ones, whose cuts are among the earlier tests.
   */
  public void setFromEarlier(int test, TracedColumn holds) {
    int start = (test + 1) * width - earlier.count() - 1;
    earlier.forTerms(holds, (term, before, after) -> words[start + term] += after - before, 0);
  }

  void set(int test, CellCut cut, boolean holdsBelow, boolean holdsIfMissing) {
    CellSource source = cut.place().source();
    CellDomain domain = source.domain();
    int start = test * width + Objects.requireNonNull(starts.get(source));
    int last = (test + 1) * width - 1;
    long sign = holdsBelow ? 1 : -1;
    words[start + cut.place().index()] = sign;
    words[last] = holdsBelow ? 0 : -1;
    if (!domain.isReal()) {
      words[last] -= sign * cut.position();
      return;
    }
    words[start + source.width() + cut.place().index()] =
        holdsIfMissing ? -domain.span() : domain.span();
    words[start + 2 * source.width()] = -sign * 2 * cut.position();
    words[start + 2 * source.width() + 1] = -sign * domain.gridStep(cut.position(), cut.keepsLow());
    words[start + 2 * source.width() + 2] = domain.hasFineStep(cut.position()) ? 1 : 0;
  }

  /** Writes the node that makes the tests, and takes some more inputs. */
  public String write(String operator, String... more) {
    long[] layout =
        starts.keySet().stream()
            .flatMapToLong(
                source ->
                    LongStream.of(
                        MlOperators.number(source.domain()),
                        source.width(),
                        source.isInput() ? 0 : 1))
            .toArray();
    List<String> inputs = new ArrayList<>();
    inputs.add(draft.confidential(words, words.length / width, width));
    inputs.add(draft.setting(layout));
    inputs.add(earlier.name());
    inputs.addAll(List.of(more));
    starts.keySet().forEach(source -> inputs.add(draft.cellsOf(source)));
    return draft.node(operator, inputs);
  }
}
