package io.crypten4j.nn.onnx.internal.ml.write;

import io.crypten4j.nn.onnx.internal.ml.cells.SplitWeights;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellCut;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes linear functions, with the scalers, imputers and encoders before them folded in. */
public final class LinearWriter {
  /** The weights of each column in some scores. */
  @FunctionalInterface
  public interface Weights {
    void forColumn(int column, Weight weight);
  }

  /** Takes a column's weight in one score. */
  @FunctionalInterface
  public interface Weight {
    void add(int score, double weight);
  }

  private final GraphDraft draft;

  public LinearWriter(GraphDraft draft) {
    this.draft = draft;
  }

  /** Scores of a table of reals that {@link TracedTable#isLinear}. NaN counts as 0. */
  public String scores(TracedTable x, Weights weights, double[] intercepts) {
    CutTests tests = CutTests.write(draft, CellReads.union(x.reads().steps(), x.reads().gaps()));
    Map<CellSource, Integer> starts = new LinkedHashMap<>();
    int cells = 0;
    for (CellSource source : x.reads().valued()) {
      starts.put(source, cells);
      cells += source.width();
    }
    int scores = intercepts.length;
    long[] words = allocate(cells, tests.count() + 1, scores);
    double[][] folded = new double[cells + tests.count() + 1][scores];
    folded[folded.length - 1] = intercepts.clone();
    for (int i = 0; i < x.columns().size(); i++) {
      Map<Integer, Double> terms = terms(x.columns().get(i), starts, cells, tests);
      weights.forColumn(
          i,
          (score, weight) -> terms.forEach((row, factor) -> folded[row][score] += weight * factor));
    }
    split(folded, cells, words, 0);
    List<String> inputs = new ArrayList<>();
    inputs.add(draft.confidential(words, words.length / (2 * scores), 2 * scores));
    inputs.add(tests.name());

    starts.keySet().forEach(source -> inputs.add(draft.valuesOf(source.name())));
    return draft.node(MlOperators.LINEAR, inputs);
  }

  /** A column as a sum of cells, tests and 1, by their rows. */
  private static Map<Integer, Double> terms(
      TracedColumn column, Map<CellSource, Integer> starts, int cells, CutTests tests) {
    Map<Integer, Double> terms = new HashMap<>();
    CutTests.Term add =
        (test, before, after) ->
            terms.merge(cells + test, number(before) - number(after), Double::sum);
    TracedColumn.Line line = column.line();
    if (column.stepped() || line == null) {
      tests.forTerms(column, add, TracedColumn.word(0));
      return terms;
    }
    CellSource.Place place = Objects.requireNonNull(column.place());
    terms.put(Objects.requireNonNull(starts.get(place.source())) + place.index(), line.slope());
    long atZero = TracedColumn.word(line.intercept());
    long ifMissing = place.domain().isReal() ? column.at(place.domain().missing()) : atZero;
    // The value of a missing cell is 0, so its test only has to make up the difference.
    boolean imputed = place.domain().isReal() && !Double.isNaN(TracedColumn.real(ifMissing));
    if (imputed) {
      add.add(tests.column(CellCut.present(place)), atZero, ifMissing);
    }
    add.add(tests.count(), imputed ? ifMissing : atZero, TracedColumn.word(0));
    return terms;
  }

  private static double number(long word) {
    double real = TracedColumn.real(word);
    return Double.isNaN(real) ? 0 : real;
  }

  /** {@code (x - offset) * scale}, with numbers for each column, or one of each for all. */
  public String scaled(String x, double[] offsets, double[] scales) {
    long[] words = allocate(scales.length, scales.length, 1);
    int each = words.length / scales.length;
    for (int i = 0; i < scales.length; i++) {
      split(new double[][] {{scales[i]}, {-offsets[i] * scales[i]}}, 1, words, i * each);
    }
    return draft.node(MlOperators.SCALE, draft.confidential(words, scales.length, each / 2, 2), x);
  }

  /** A table of step functions whose values are integers, as a matrix. */
  public String integers(TracedTable x) {
    return sums(x, x.columns().size());
  }

  /** The sum of such a table's columns, which does not show their number. */
  public String total(TracedTable x) {
    return sums(x, 1);
  }

  private String sums(TracedTable x, int width) {
    CutTests tests = CutTests.write(draft, x.reads().steps());
    long[] words = draft.allocate(tests.count() + 1, width);
    for (int i = 0; i < x.columns().size(); i++) {
      int column = i % width;
      tests.forTerms(
          x.columns().get(i),
          (test, before, after) -> words[test * width + column] += before - after,
          0);
    }
    int split = tests.count() * width;
    String product =
        draft.node(
            "MatMul",
            tests.name(),
            draft.confidential(Arrays.copyOf(words, split), tests.count(), width));
    return draft.node(
        "Add", product, draft.confidential(Arrays.copyOfRange(words, split, words.length), width));
  }

  private long[] allocate(long cells, long others, int scores) {
    return draft.allocate(cells * SplitWeights.digitBits().length + others, 2L * scores);
  }

  /** The first rows are those of cells, which have a row of words for each digit. */
  private static void split(double[][] weights, int cells, long[] words, int start) {
    int[] digitBits = SplitWeights.digitBits();
    int terms = cells * digitBits.length + weights.length - cells;
    int at = start;
    for (int row = 0; row < weights.length; row++) {
      int scores = weights[row].length;
      for (int bits : row < cells ? digitBits : new int[] {0}) {
        for (int score = 0; score < scores; score++) {
          double weight = Math.scalb(weights[row][score], -bits);
          words[at + score] = SplitWeights.whole(weight);
          words[at + scores + score] = SplitWeights.fraction(weight, terms);
        }
        at += 2 * scores;
      }
    }
  }
}
