package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * Finds a product that wrapped around by casting out a prime: the product of the factors' residues
 * must be congruent to the result. A wrong one passes once in 131,071 times.
 */
final class Residues {
  private static final long PRIME = (1 << 17) - 1;
  private static final long INVERSE =
      BigInteger.valueOf(PRIME).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();

  /** A multiple of the prime below 2^62 has a quotient below this. */
  private static final long LARGEST_QUOTIENT = 1L << 45;

  /** An operand that is used again, such as a weight, keeps its residues and their opening. */
  private final Map<Share, Share> known = new WeakHashMap<>();

  /** The same for the weighted sums of a matrix's rows, by the fingerprint of its layout. */
  private final Map<Share, Map<Long, Fixed>> knownSums = new WeakHashMap<>();

  private final WordSource coins;
  private long[] weights = new long[0];

  /** All parties that hold shares must have the same coins. */
  Residues(WordSource coins) {
    this.coins = coins;
  }

  /** Where a product's result is wrong. */
  BitShare wrong(TestedProduct product) {
    return isNoMultiple(
        product
            .multiplication()
            .exact(of(product.left()), of(product.right()))
            .minus(ofResult(product)));
  }

  /**
   * Which rows of the result of two secrets are wrong. As in Freivalds' test, each row is added up
   * with random weights, so that neither operand is opened again, and the right one is reduced to a
   * column. A row of either that is longer than about 2^28 counts as wrong.
   */
  BitShare wrongRows(TestedProduct product) {
    Fixed left = product.left().relabelled(0);
    Fixed right = product.right().relabelled(0);
    Fixed expected =
        product.multiplication().equals(Multiplication.ELEMENTWISE)
            ? left.times(of(weighted(right.expand(product.result().shape()))))
                .sum(product.result().shape().rank() - 1)
            : product.multiplication().exact(left, ofRowSums(right));
    return isNoMultiple(expected.minus(rowSums(ofResult(product))));
  }

  /** Small integers that are congruent to the product before its rounding. */
  private Fixed ofResult(TestedProduct product) {
    Fixed result = product.result().relabelled(0);
    int bits = product.exact().scale() - product.result().scale();
    Fixed remainder = product.exact().relabelled(0).minus(result.affine(1L << bits, 0));
    return of(result).affine((1L << bits) % PRIME, 0).plus(remainder);
  }

  private static BitShare isNoMultiple(Fixed gap) {
    // Modulo 2^64, the inverse takes the prime's small multiples to small numbers, and no others.
    return gap.affine(INVERSE, 0).outside(LARGEST_QUOTIENT);
  }

  private Fixed ofRowSums(Fixed matrix) {
    return knownSums
        .computeIfAbsent(matrix.operand().base(), base -> new HashMap<>())
        .computeIfAbsent(matrix.layout().fingerprint(), layout -> of(rowSums(matrix)));
  }

  private Fixed rowSums(Fixed x) {
    int length = x.shape().size(-1);
    if (x.shape().rank() == 1) {
      return weighted(x).sum(0);
    }
    Layout columns =
        Layout.dense(Shape.of(length, 1)).expand(x.shape().with(-1, 1).with(-2, length));
    return new Multiplication.Summed(new Bilinear.MatrixProduct())
        .exact(x, Fixed.known(x.planner(), weights(length), columns, 0));
  }

  private Fixed weighted(Fixed x) {
    int length = x.shape().size(-1);
    return x.timesKnown(
        Fixed.known(x.planner(), weights(length), Layout.dense(Shape.of(length)), 0));
  }

  /** The start of the session's one sequence, in which every residue but zero is as likely. */
  private long[] weights(int length) {
    if (length > weights.length) {
      int old = weights.length;
      long[] fresh = coins.take(length - old);
      weights = Arrays.copyOf(weights, length);
      for (int i = old; i < length; i++) {
        long residue = 1 + Long.remainderUnsigned(fresh[i - old], PRIME - 1);
        weights[i] = residue > PRIME / 2 ? residue - PRIME : residue;
      }
    }
    return Arrays.copyOf(weights, length);
  }

  /** Elementwise products that drop equally many bits, as one. */
  static TestedProduct joined(List<TestedProduct> products) {
    return new TestedProduct(
        Multiplication.ELEMENTWISE,
        joined(products, TestedProduct::left),
        joined(products, TestedProduct::right),
        joined(products, TestedProduct::exact),
        joined(products, TestedProduct::result));
  }

  private static Fixed joined(List<TestedProduct> products, Function<TestedProduct, Fixed> part) {
    List<Fixed> parts =
        products.stream().map(p -> part.apply(p).expand(p.result().shape())).toList();
    int length = parts.stream().mapToInt(x -> x.shape().numel()).sum();
    return Fixed.map(Shape.of(length), new LinearMap.Concat(1, length), parts);
  }

  /** Small integers that are congruent to the raw values. */
  private Fixed of(Fixed x) {
    Planner planner = x.planner();
    long[] words = x.known();
    if (words != null) {
      return Fixed.known(
          planner, Arrays.stream(words).map(word -> word % PRIME).toArray(), x.layout(), 0);
    }
    Share base = x.operand().base();
    Shape vector = Shape.of(base.length());
    Share residues = known.get(base);
    if (residues == null) {
      Fixed all = Fixed.of(planner, base, vector, 0);
      residues = all.minus(all.times(1.0 / PRIME, 0).affine(PRIME, 0)).flat();
      known.put(base, residues);
    }
    return Fixed.of(planner, residues, vector, 0).view(x.layout());
  }
}
