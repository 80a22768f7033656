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
 * second if they are steps of the grid: these pick the thresholds. A column of ones ends the row.
 *
 * @param bits how wide the tests' margins may be
 */
record CellFeatures(Tensor rows, int bits) {
  /**
   * Reads the node's last inputs. Its input 1 has three numbers for each: the domain, the width,
   * and whether it may be narrower.
   */
  static CellFeatures of(Call call) {
    long[] layout = call.setting(1).toLongs();
    int count = layout.length / 3;
    List<Tensor> parts = new ArrayList<>();
    int bits = 2;
    for (int i = 0; i < count; i++) {
      Tensor source = call.input(call.inputCount() - count + i);
      CellDomain domain = List.of(CellDomain.values()).get(Math.toIntExact(layout[3 * i]));
      int width = NodeArguments.shape(layout[3 * i + 1]).numel();
      boolean onGrid = source.isSecret() && source.dtype() == DType.REAL;
      Tensor words =
          matrix(domain.isReal() ? words(source, domain) : source.to(DType.INT), width > 1);
      if (words.size(1) < width && layout[3 * i + 2] == 0) {
        throw new IllegalArgumentException(
            "its input has " + words.size(1) + " columns; expected " + width);
      }
      words = fitted(words, width);
      parts.add(words);
      if (domain.isReal()) {
        parts.add(
            onGrid
                ? filled(words, width, 0)
                : Tensor.of(Branches.odd(Value.of(words))).to(DType.INT));
        parts.add(filled(words, 1, onGrid ? 0 : 1));
        parts.add(filled(words, 1, onGrid ? 1 : 0));
      }
      bits = Math.max(bits, onGrid ? Long.SIZE : domain.comparedBits());
    }
    return new CellFeatures(joined(parts, call.optionalInput(2)), bits);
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

  /** A source of reals is either as the graph declares it, or coded by its owner. */
  private static Tensor words(Tensor source, CellDomain domain) {
    if (source.dtype() != DType.REAL) {
      return source.select(-1, 0);
    }
    return source.isSecret()
        ? Tensor.of(FineWords.steps(Value.of(source), CellDomain.GRID_BITS))
        : Tensor.of(CellWords.encode(source.plain(), domain, false)).select(-1, 0);
  }

  /** The reals of such a source, with 0 for a missing one. */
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
    return Tensor.of(Branches.odd(Value.of(words(source, CellDomain.DOUBLE)))).to(DType.INT);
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
      return Tensor.cat(1, matrix, filled(matrix, spare, 0).to(matrix.dtype()));
    }
    return spare == 0 ? matrix : matrix.narrow(1, 0, width);
  }

  private static Tensor filled(Tensor like, int width, long value) {
    return Tensor.ofLongs(value).expand(Shape.of(like.size(0), width));
  }
}
