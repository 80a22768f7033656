package io.crypten4j.autograd.internal.linalg;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.Whitening;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.core.spi.tensor.ops.WordFunctions;
import java.util.stream.IntStream;

/**
 * The inverse of secret matrices. Rows and columns are scaled by secret powers of two, and the
 * inverse of A follows from that of {@code A'A}. The result is refined, and raises the alarm unless
 * its product with A is the identity.
 */
final class SecretInverse {
  /** The trace of {@code A'A} must stay in range. */
  private static final int MAX_SIZE = 1024;

  private static final int CONDITION_BITS = 32;
  private static final int REFINEMENTS = 2;
  private static final double TOLERANCE = 0x1p-18;

  /** A column that is smaller beside the others has lost too many digits to be lifted. */
  private static final int COLUMN_LIFT_BITS = 14;

  private static final int WORD_BITS = 62;
  private static final int RANGE_BITS = 21;
  private static final int COARSE_BITS = 16;

  /** Matrices whose rows have their largest element in [1/2, 1), once divided by 2^exponents. */
  private record ScaledRows(Tensor words, Tensor exponents) {}

  private SecretInverse() {}

  static Tensor of(String name, Tensor matrices) {
    if (matrices.size(-1) > MAX_SIZE) {
      throw new IllegalArgumentException(
          name
              + ": a secret matrix has "
              + matrices.size(-1)
              + " rows; expected at most "
              + MAX_SIZE);
    }
    Secret given = (Secret) Precision.full(Value.of(matrices));
    ScaledRows scaled = scaleRows(given);
    Tensor columnLifts =
        powerOfTwo(below(largest(scaled.words(), -2), WideReals.BITS - 1, COLUMN_LIFT_BITS));
    WideReals a = WideReals.of(scaled.words().mul(columnLifts));
    WideReals inverse = roughInverse(a);
    WideReals identity = WideReals.diagonal(matrices.size(-1), 1);
    for (int i = 0; i < REFINEMENTS; i++) {
      inverse = inverse.add(inverse.matmul(a.matmul(inverse).subtractedFrom(identity)));
    }
    Tensor rowLifts = columnLifts.transpose(-1, -2);
    Tensor right =
        a.matmul(inverse)
            .sub(identity)
            .isWithin(TOLERANCE)
            .logicalAnd(
                WideReals.of(inverse.high().mul(rowLifts))
                    .isWithin(Math.scalb(1.0, RANGE_BITS - WideReals.HIGH_BITS)));
    Tensor exponents = scaled.exponents().transpose(-1, -2).unsqueeze(-1);
    Tensor shifts = Tensor.arange(WideReals.BITS);
    WideReals lowered =
        inverse.map(words -> words.mul(rowLifts)).mul(WideReals.shrunk(exponents.gt(shifts), 1));
    Value reals =
        WordFunctions.toReals(
            Value.of(lowered.words()),
            WideReals.BITS,
            given.fractionalBits(),
            Value.of(right.all().logicalNot()),
            "a matrix is singular, or too ill-conditioned");
    return Tensor.of(reals).mul(powerOfTwo(exponents.neg().gt(shifts)));
  }

  private static WideReals roughInverse(WideReals a) {
    WideReals gram = a.t().matmul(a);
    Tensor diagonal = Tensor.eye(a.words().size(-1)).to(DType.INT);
    WideReals basis =
        Whitening.of(gram, gram.map(g -> g.mul(diagonal).sum(-1, -2)), CONDITION_BITS).basis();
    return basis.matmul(a.matmul(basis).t()).times(2);
  }

  /** A large row would wrap around in fine steps, and has enough digits in coarse ones. */
  private static ScaledRows scaleRows(Secret matrices) {
    int coarseBits = Math.min(COARSE_BITS, matrices.fractionalBits());
    Tensor coarse = Tensor.of(RawWords.of(matrices, coarseBits));
    Tensor large = largest(coarse, -1).ge(Tensor.ofLongs(1L << (RANGE_BITS + coarseBits)));
    Tensor words = coarse.where(large, Tensor.of(RawWords.of(matrices, WideReals.BITS)));
    Tensor room = below(largest(words, -1), WORD_BITS - 1, WORD_BITS - 1);
    return new ScaledRows(
        WideReals.truncate(words.mul(powerOfTwo(room)), WORD_BITS - WideReals.BITS),
        large
            .to(DType.INT)
            .mul(WideReals.BITS - coarseBits)
            .add(WORD_BITS - WideReals.BITS)
            .sub(room.to(DType.INT).sum(-1)));
  }

  private static Tensor largest(Tensor words, int dim) {
    return words.abs().amax(new int[] {dim}, true);
  }

  /** Along a new last dimension, whether the words are below 2^bits, and each next lower power. */
  private static Tensor below(Tensor words, int bits, int count) {
    return words
        .unsqueeze(-1)
        .lt(Tensor.ofLongs(IntStream.range(0, count).mapToLong(i -> 1L << (bits - i)).toArray()));
  }

  /** Two to the number of true booleans along the last dimension, which come first. */
  private static Tensor powerOfTwo(Tensor booleans) {
    long[] steps = IntStream.range(0, booleans.size(-1)).mapToLong(i -> 1L << i).toArray();
    return booleans.to(DType.INT).mul(Tensor.ofLongs(steps)).sum(-1).add(1);
  }
}
