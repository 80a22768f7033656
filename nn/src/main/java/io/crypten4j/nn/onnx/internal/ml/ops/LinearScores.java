package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.FineWords;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.ml.cells.SplitWeights;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Linear functions with {@link SplitWeights}. Input 0 has a row for each digit of each real, for
 * each test and for the constant term. Its columns are the scores' whole parts, and then their
 * fractions.
 */
final class LinearScores {
  /** The first digit of a larger plain real would be too long. */
  private static final int PLAIN_RANGE_BITS = 55;

  private LinearScores() {}

  /** Input 1, which is optional, has the results of tests, and the later ones have reals. */
  static Tensor dense(Call call) {
    Tensor weights = call.input(0);
    Tensor tests = call.optionalInput(1);
    int others = 1 + (tests == null ? 0 : tests.size(1));
    int each = SplitWeights.digitBits().length;
    boolean vectorIsRow = call.inputCount() == 3 && weights.size(0) - others > each;
    List<Tensor> sources =
        IntStream.range(2, call.inputCount())
            .mapToObj(i -> CellFeatures.matrix(call.input(i), vectorIsRow))
            .toList();
    int columns = sources.stream().mapToInt(source -> source.size(1)).sum();
    if ((long) columns * each + others != weights.size(0)) {
      throw new IllegalArgumentException(
          "its input has %d columns; expected %d"
              .formatted(columns, (weights.size(0) - others) / each));
    }
    return RowBatches.joined(
        RowBatches.rows(Stream.concat(sources.stream(), Stream.ofNullable(tests)).toList()),
        weights.size(0) + weights.size(1),
        cut -> {
          List<Tensor> digits =
              sources.stream().map(cut).map(x -> CellFeatures.matrix(digits(x), false)).toList();
          return sums(
              CellFeatures.joined(digits, tests == null ? null : cut.apply(tests)), weights);
        });
  }

  /** Input 0 has a matrix for each column of input 1, or one for all. */
  static Tensor byColumn(Call call) {
    Tensor weights = call.input(0);
    Tensor x = call.input(1);
    int columns = weights.size(0);
    if (columns > 1 && CellFeatures.matrix(x, true).size(1) != columns) {
      throw new IllegalArgumentException(
          "its input has shape " + x.shape() + "; expected " + columns + " columns");
    }
    Tensor terms = CellFeatures.joined(List.of(digits(x.reshape(x.numel()))), null);
    Tensor byColumn = terms.reshape(x.numel() / columns, columns, terms.size(1)).transpose(0, 1);
    return sums(byColumn, weights).transpose(0, 1).reshape(x.shape());
  }

  private static Tensor digits(Tensor x) {
    if (!x.isSecret()
        && DoubleStream.of(x.plain().toDoubles())
            .anyMatch(v -> Math.getExponent(v) >= PLAIN_RANGE_BITS)) {
      throw new IllegalArgumentException(
          "its input has a number that is NaN, infinite, or not smaller than 2^"
              + PLAIN_RANGE_BITS);
    }
    return Tensor.of(FineWords.digits(Value.of(x.to(DType.REAL)), SplitWeights.digitBits()));
  }

  private static Tensor sums(Tensor terms, Tensor weights) {
    Tensor both = terms.matmul(weights.to(DType.INT));
    int scores = both.size(-1) / 2;
    return Tensor.of(
        FineWords.reals(
            Value.of(both.narrow(-1, 0, scores)),
            SplitWeights.WHOLE_BITS,
            Value.of(both.narrow(-1, scores, scores)),
            SplitWeights.WHOLE_BITS + SplitWeights.fractionBits(terms.size(-1))));
  }
}
