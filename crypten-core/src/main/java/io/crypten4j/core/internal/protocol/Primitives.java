package io.crypten4j.core.internal.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a protocol must offer beyond the local algebra of {@link Linear}. Every function is
 * written against this. Calls only plan steps, so calls on independent values share their rounds.
 */
public interface Primitives {
  /** The elementwise product of two views of one shape. */
  Shared multiply(Operand a, Operand b);

  Shared product(Bilinear product, Operand a, Operand b);

  /** {@code x / 2^bits}, rounded down or up at random without bias. It needs {@code |x| < 2^62}. */
  Shared truncate(Shared x, int bits);

  /**
   * {@code x} times public reals, rounded likewise. It needs {@code |x| < 2^62} and a result below
   * {@code 2^factors.resultBits()}.
   */
  Shared scale(Shared x, Factors factors);

  /**
   * Where the top three bits show that {@code x} is too large to truncate. It is never set for
   * {@code |x| < 2^62}, always from 1.5 to 2.5 times that, and for 3 in 8 of all words.
   */
  Bits outOfRange(Shared x);

  /**
   * For each public threshold, where {@code x} is below it.
   *
   * @param width 16, 32, 48 or 64: {@code x - threshold} must fit a signed integer of this width
   */
  List<Bits> below(Shared x, int width, long... thresholds);

  /** {@code a - b}, where each takes part in several differences and is worth opening once. */
  Shared differenceOfReused(Shared a, Shared b);

  /** The AND of up to 10 vectors. */
  Bits and(List<Bits> factors);

  /** One result for each table of pieces. {@code x} may be null if no table has slopes. */
  List<Shared> piecewise(List<Bits> bits, @Nullable Shared x, List<Pieces> tables);

  /** The series at {@code x * multiplier}, with {@link Series#SCALE} fractional bits. */
  Shared series(Shared x, long multiplier, Series series);

  /** The exponential where {@code x} is in the range, and nonsense elsewhere. */
  Shared exponential(Shared x, ExpRange range);

  /** Two vectors of XOR-shared words whose sum is {@code x}. */
  List<Bits> binaryAddends(Shared x);

  /** XOR-shared words as ring elements. */
  Shared wordsToArithmetic(Bits words);

  /** A uniform permutation of this many rows that no member knows. */
  Shuffle shuffle(int rows);

  /** Each bit as the ring element 0 or 1. */
  default Shared toArithmetic(Bits bits) {
    return piecewise(List.of(bits), null, List.of(Pieces.offsets(1))).get(0);
  }

  /** A hidden permutation, for any number of row-major matrices with its number of rows. */
  interface Shuffle {
    Shared apply(Shared x);

    Shared undo(Shared x);
  }
}
