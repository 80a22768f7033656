package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.core.spi.words.ring.Counts;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.Integers.TopBit;
import io.crypten4j.data.internal.prepare.SecretRows;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleToLongFunction;
import java.util.function.Supplier;

/** Standardises an owner's numbers by secret scales, and opens nothing. */
final class Standardiser {
  private final SecretScales scales;
  private final int cap;

  /** As many fractional bits as leave room for the cap. */
  private final int bits;

  /** By column: 1 at the slot in which a cell keeps the column's window. */
  private final Tensor slot;

  private final Tensor factor;

  /** Results are capped at this many deviations, up to 8,191. */
  public Standardiser(SecretScales scales, int cap) {
    this.scales = scales;
    this.cap = cap;
    this.bits = 62 - (Integer.SIZE - Integer.numberOfLeadingZeros(cap));
    int turns = Counts.ceilDiv(ScaleWindows.COUNT, ScaleWindows.SLOTS);
    slot =
        Integers.count(
                scales
                    .window()
                    .oneHot(turns * ScaleWindows.SLOTS)
                    .reshape(-1, turns, ScaleWindows.SLOTS),
                1)
            .unsqueeze(2);
    int width = ScaleFit.DEVIATION_BITS;
    Tensor lift = TopBit.of(scales.deviation(), width).lift();
    factor =
        Integers.quotient(constant(1L << bits), scales.deviation().mul(lift), bits - width + 2)
            .mul(lift);
  }

  /**
   * A missing cell, and every cell of a constant column, becomes 0.
   *
   * @param columns gives the owner's values, with NaN for a missing one
   */
  public SecretRows encode(Party owner, int rows, Supplier<List<double[]>> columns) {
    return SecretRows.inChunks(
        rows,
        scales.columns() * ScaleWindows.SLOTS,
        (first, end) ->
            encodeChunk(
                owner,
                end - first,
                () ->
                    columns.get().stream()
                        .flatMapToDouble(values -> Arrays.stream(values, first, end))
                        .toArray()));
  }

  /** The cells come column by column. */
  private SecretRows encodeChunk(Party owner, int rows, Supplier<double[]> cells) {
    Shape shape = Shape.of(scales.columns(), rows);
    Tensor words =
        Integers.from(
            owner, Shape.of(scales.columns(), rows, ScaleWindows.SLOTS), () -> slots(cells.get()));
    Tensor highest = each(owner, shape, cells, ScaleWindows::highest);
    Tensor keys = each(owner, shape, cells, ScaleWindows::sortKey);
    Tensor given =
        Tensor.secret(
            owner,
            shape,
            DType.BOOL,
            () -> Tensor.of(cells.get(), shape).eq(Tensor.of(cells.get(), shape)).plain());
    Tensor counts = given.logicalAnd(scales.varies().unsqueeze(1));

    Tensor distance =
        words
            .matmul(slot)
            .squeeze(2)
            .keep(highest.ge(scales.window().unsqueeze(1)))
            .sub(scales.mean().unsqueeze(1));
    Tensor limit = scales.deviation().mul(cap).unsqueeze(1);
    // The distance of a far cell has wrapped, and says nothing.
    Tensor farAbove = keys.gt(scales.highest().unsqueeze(1));
    Tensor farBelow = keys.lt(scales.lowest().unsqueeze(1));
    Tensor near = farAbove.logicalXor(farBelow).logicalNot();
    Tensor above = farAbove.logicalXor(near.logicalAnd(distance.gt(limit))).logicalAnd(counts);
    Tensor below =
        farBelow.logicalXor(near.logicalAnd(distance.lt(limit.neg()))).logicalAnd(counts);
    Tensor capped = above.logicalXor(below);
    Tensor result =
        distance
            .mul(factor.unsqueeze(1))
            .keep(counts.logicalXor(capped))
            .add(above.to(DType.INT).sub(below.to(DType.INT)).mul((long) cap << bits));
    return new SecretRows(
        Tensor.of(RawWords.asReals(Value.of(result), bits)).t(), () -> capped.any(0));
  }

  private static Tensor each(
      Party owner, Shape shape, Supplier<double[]> cells, DoubleToLongFunction word) {
    return Integers.from(
        owner,
        shape,
        () -> Arrays.stream(cells.get()).map(Standardiser::orZero).mapToLong(word).toArray());
  }

  private static long[] slots(double[] cells) {
    long[] words = new long[cells.length * ScaleWindows.SLOTS];
    for (int i = 0; i < cells.length; i++) {
      double value = orZero(cells[i]);
      int highest = ScaleWindows.highest(value);
      for (int j = Math.max(0, highest - ScaleWindows.SLOTS + 1); j <= highest; j++) {
        words[i * ScaleWindows.SLOTS + j % ScaleWindows.SLOTS] = ScaleWindows.word(value, j);
      }
    }
    return words;
  }

  private static double orZero(double cell) {
    return Double.isNaN(cell) ? 0 : cell;
  }
}
