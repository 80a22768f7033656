package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.data.internal.export.Coding;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The two further inputs of each column of numbers: an indicator of missing cells, and its {@link
 * Compression#FIXED compressed} form. Every column has both, so that the widths tell of no cell.
 *
 * @param state secret reals, by column: the compressed form's centre, its factor, and 1 if missing
 *     cells are marked
 */
record DerivedInputs(Tensor state) {
  /** Of the state. */
  static final int ROWS = 3;

  /** An indicator of fewer cells would give them away in a revealed model, and teach nothing. */
  private static final int LEAST_MISSING = 5;

  /** The fit is in integers with these fractional bits, so that a resumed run repeats it. */
  private static final int BITS = 8;

  private static final int MEAN_BITS = BITS + 7;

  /** Deviations are rounded to powers of two, from 1/4 up to the limit. */
  private static final long LEAST_DEVIATION = 1 << (BITS - 2);

  private static final int DOUBLINGS = 7;

  /** How much an input can be, which is not capped. */
  private static final double LARGEST = 2 * Compression.FIXED.limit() * 4;

  /**
   * A fit, which is rounded as {@link SecretScales} are.
   *
   * @param missingShares the indicators' means
   */
  record Fit(DerivedInputs inputs, Tensor missingShares) {}

  /**
   * It opens nothing.
   *
   * @param rows the number of training rows
   * @param columns gives a party's values in its training rows, at that party
   */
  static Fit fit(Session mpc, Tensor varies, int rows, Function<Party, List<double[]>> columns) {
    List<Tensor> sums =
        Integers.fromEach(
                mpc, Shape.of(varies.size(0), 3), party -> powerSums(columns.apply(party)))
            .sum(0)
            .unbind(1);
    Tensor count = sums.get(0);
    long bias = 1L << (MEAN_BITS - 1);
    Tensor mean = Integers.quotient(sums.get(1).add(count.mul(bias)), count, MEAN_BITS).sub(bias);
    Tensor squares = sums.get(2).add(mean.mul(mean.mul(count).sub(sums.get(1).mul(2))));
    Tensor bounds =
        Integers.vector(DOUBLINGS, i -> (2 * LEAST_DEVIATION * LEAST_DEVIATION) << (2 * i));
    Tensor passed = squares.unsqueeze(1).gt(count.unsqueeze(1).mul(bounds)).to(DType.INT);
    Tensor step =
        passed.matmul(Integers.vector(DOUBLINGS, i -> 1L << i)).add(1).mul(LEAST_DEVIATION / 4);
    Tensor factor =
        constant(4 << BITS).sub(passed.matmul(Integers.vector(DOUBLINGS, i -> (2L << BITS) >> i)));
    Tensor missing = constant(rows).sub(count);
    Tensor marked = missing.ge(constant(LEAST_MISSING));
    Tensor words =
        Tensor.stack(
            0,
            Integers.roundTo(mean, step).keep(varies),
            factor.keep(varies),
            marked.to(DType.INT).mul(1L << BITS));
    return new Fit(
        new DerivedInputs(
            RoundedShares.rounded(Tensor.of(RawWords.asReals(Value.of(words), BITS)))),
        missing.keep(marked).div(rows));
  }

  /** For each column, the count of its compressed values, their sum and that of their squares. */
  private static long[] powerSums(List<double[]> columns) {
    long[] sums = new long[3 * columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      for (double value : columns.get(i)) {
        if (!Double.isNaN(value)) {
          long word = Math.round(Math.scalb(Compression.FIXED.apply(value), BITS));
          sums[3 * i]++;
          sums[3 * i + 1] += word;
          sums[3 * i + 2] += word * word;
        }
      }
    }
    return sums;
  }

  /** All indicators, and then all compressed forms. The supplier runs at the owner only. */
  Tensor encode(Party owner, int rows, Supplier<List<double[]>> columns) {
    Shape shape = Shape.of(state.size(1), rows);
    Function<DoubleUnaryOperator, PlainTensor> cells =
        form ->
            PlainTensor.of(
                columns.get().stream().flatMapToDouble(Arrays::stream).map(form).toArray(), shape);
    Tensor missing =
        Tensor.secret(
                owner,
                shape,
                DType.BOOL,
                () -> Tensor.of(cells.apply(v -> Double.isNaN(v) ? 1 : 0)).gt(0).plain())
            .t();
    Tensor compressed =
        RoundedShares.features(
                owner,
                shape,
                () -> cells.apply(v -> Double.isNaN(v) ? 0 : Compression.FIXED.apply(v)))
            .t();
    return Tensor.cat(
        1,
        state.select(0, 2).keep(missing),
        compressed.sub(state.select(0, 0)).mul(state.select(0, 1)).keep(missing.logicalNot()));
  }

  /** Gives one party both codings of each column. */
  List<List<Coding>> revealTo(Party recipient) {
    return Purpose.of(
            "the rounded scales of the columns' compressed forms, and which have missing cells",
            () -> state.revealTo(recipient))
        .stream()
        .flatMap(plain -> Tensor.of(plain).unbind(1).stream())
        .map(column -> column.plain().toDoubles())
        .map(
            fit ->
                List.of(
                    Coding.indicator(0, fit[2]),
                    new Coding(Compression.FIXED, fit[0], fit[1], 0, LARGEST, 0)))
        .toList();
  }
}
