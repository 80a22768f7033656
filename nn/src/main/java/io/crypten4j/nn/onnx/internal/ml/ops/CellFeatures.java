package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Branches;
import io.crypten4j.core.spi.tensor.ops.FineWords;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.cells.CellWords;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The integers of which each of a model's tests is a linear function, a row of them for each row of
 * the table.
 *
 * <p>A source of integers gives its cells. One of reals gives its cells' words, then 1 for each
 * that is missing, and then two columns, of which the first is 1 if the words are positions and the
 * second if they are steps of the grid: these pick the thresholds. Then comes a column of zeros,
 * over which a test says whether its threshold is on the fine grid. A column of ones ends the row.
 *
 * <p>No real that is secret already is missing. Those columns then hold its fine steps less its
 * coarse ones, which such a test adds to its word.
 *
 * @param tests a row of weights for each test
 * @param bits how wide the tests' margins may be
 */
record CellFeatures(Tensor tests, Tensor rows, int bits) {
  /**
   * Reads the node's last inputs. Its input 1 has three numbers for each: the domain, the width,
   * and whether it may be narrower.
   */
  static CellFeatures of(Call call) {
    long[] layout = call.setting(1).toLongs();
    int count = layout.length / 3;
    Tensor tests = call.input(0).to(DType.INT);
    List<Tensor> parts = new ArrayList<>();
    List<Tensor> weights = new ArrayList<>();
    int taken = 0;
    int bits = 2;
    for (int i = 0; i < count; i++) {
      Tensor source = call.input(call.inputCount() - count + i);
      CellDomain domain = List.of(CellDomain.values()).get(Math.toIntExact(layout[3 * i]));
      int width = NodeArguments.shape(layout[3 * i + 1]).numel();
      boolean mayBeNarrower = layout[3 * i + 2] != 0;
      boolean onGrid = source.isSecret() && source.dtype() == DType.REAL;
      if (!domain.isReal()) {
        parts.add(table(source.to(DType.INT), width, mayBeNarrower));
      } else if (onGrid) {
        int start = parts.stream().mapToInt(part -> part.size(1)).sum();
        Tensor isFine = tests.narrow(1, start + 2 * width + 2, 1);
        // The weights of the fine steps take the place of those of the missing cells.
        weights.add(tests.narrow(1, taken, start + width - taken));
        weights.add(tests.narrow(1, start, width).mul(isFine));
        taken = start + 2 * width;
        Tensor steps =
            Tensor.of(
                FineWords.steps(Value.of(source), CellDomain.GRID_BITS, CellDomain.FINE_GRID_BITS));
        Tensor coarse = table(steps.select(-1, 0), width, mayBeNarrower);
        Tensor fine = table(steps.select(-1, 1), width, mayBeNarrower);
        parts.addAll(List.of(coarse, fine.sub(coarse), repeated(coarse, 0, 1, 0)));
      } else {
        Tensor words = table(words(source, domain), width, mayBeNarrower);
        parts.addAll(List.of(words, isMissing(words), repeated(words, 1, 0, 0)));
      }
      bits = Math.max(bits, onGrid ? Long.SIZE : domain.comparedBits());
    }
    if (taken > 0) {
      weights.add(tests.narrow(1, taken, tests.size(1) - taken));
      tests = Tensor.cat(1, weights);
    }
    return new CellFeatures(tests, joined(parts, call.optionalInput(2)), bits);
  }

  private static Tensor table(Tensor words, int width, boolean mayBeNarrower) {
    Tensor table = matrix(words, width > 1);
    if (table.size(1) < width && !mayBeNarrower) {
      throw new IllegalArgumentException(
          "its input has " + table.size(1) + " columns; expected " + width);
    }
    return fitted(table, width);
  }

  /** The parts side by side, then the results of earlier tests if there are any, and then ones. */
  static Tensor joined(List<Tensor> parts, @Nullable Tensor tests) {
    List<Tensor> all = new ArrayList<>(parts);
    if (tests != null) {
      all.add(tests);
    }
    all.add(Tensor.ofLongs(1).expand(Shape.of(RowBatches.rows(all), 1)));
    return Tensor.cat(1, all);
  }

  /** The order words of reals that are plain, or coded by their owner. */
  private static Tensor words(Tensor source, CellDomain domain) {
    return (source.dtype() == DType.REAL
            ? Tensor.of(CellWords.encode(source.plain(), domain, false))
            : source)
        .select(-1, 0);
  }

  private static Tensor isMissing(Tensor words) {
    return Tensor.of(Branches.odd(Value.of(words))).to(DType.INT);
  }

  /** The reals of a source, as the graph declares it or coded, with 0 for a missing one. */
  static Tensor values(Tensor source) {
    if (source.dtype() == DType.REAL) {
      return source.isSecret()
          ? source
          : Tensor.of(((Plain) source.plain()).mapReals(value -> Double.isNaN(value) ? 0 : value));
    }
    return Tensor.of(
        FineWords.reals(
            Value.of(source.select(-1, 1)),
            CellWords.COARSE_BITS,
            Value.of(source.select(-1, 2)),
            CellWords.FINE_BITS));
  }

  /** For each cell of such a source, 1 if it is missing. A real that is secret already never is. */
  static Tensor missing(Tensor source) {
    if (source.isSecret() && source.dtype() == DType.REAL) {
      return Tensor.ofLongs(0).reshape(Shape.of()).expand(source.shape());
    }
    return isMissing(words(source, CellDomain.DOUBLE));
  }

  /** Keeps the first dimension, and joins the others. A vector is one row, or else one column. */
  static Tensor matrix(Tensor x, boolean vectorIsRow) {
    if (x.dim() < 2) {
      return vectorIsRow ? x.reshape(1, x.numel()) : x.reshape(x.numel(), 1);
    }
    return x.reshape(x.size(0), x.shape().numel(1, x.dim()));
  }

  /** Cuts columns off, or adds some of zeros. */
  static Tensor fitted(Tensor matrix, int width) {
    int spare = width - matrix.size(1);
    if (spare > 0) {
      return Tensor.cat(1, matrix, repeated(matrix, new long[spare]).to(matrix.dtype()));
    }
    return spare == 0 ? matrix : matrix.narrow(1, 0, width);
  }

  /** One row, as often as a matrix has rows. */
  private static Tensor repeated(Tensor like, long... row) {
    return Tensor.ofLongs(row).expand(Shape.of(like.size(0), row.length));
  }
}
