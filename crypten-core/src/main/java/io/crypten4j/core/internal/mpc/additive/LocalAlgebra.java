package io.crypten4j.core.internal.mpc.additive;

import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.List;
import java.util.stream.IntStream;

/** Applies linear maps to one party's additive shares. It never writes to its operands. */
final class LocalAlgebra {
  private LocalAlgebra() {}

  /** The first party adds the constants. */
  static long[] apply(
      LinearMap map, List<long[]> words, List<Layout> views, boolean first, RingKernel kernel) {
    if (map instanceof LinearMap.Combination sum) {
      return combine(sum, words, views);
    }
    if (map instanceof LinearMap.PublicProduct product) {
      long[] out = new long[product.size()];
      product.addTo(out, kernel, product.known(), words.get(0), views.get(0));
      return out;
    }
    List<long[]> dense =
        IntStream.range(0, words.size()).mapToObj(i -> views.get(i).read(words.get(i))).toList();
    if (map instanceof LinearMap.Affine affine) {
      return affine(dense.get(0), affine.factor(), first ? affine.offset() : 0);
    }
    if (map instanceof LinearMap.Scaling scaling) {
      long[] in = dense.get(0);
      long[] out = scaling.layout().reader(scaling.factors()).take(in.length);
      for (int i = 0; i < out.length; i++) {
        out[i] *= in[i];
      }
      return out;
    }
    return ((LinearMap.Rearrangement) map).apply(dense, Addition.RING);
  }

  static long[] affine(long[] in, long factor, long offset) {
    if (factor == 1 && offset == 0) {
      return in;
    }
    long[] out = new long[in.length];
    for (int i = 0; i < out.length; i++) {
      out[i] = in[i] * factor + offset;
    }
    return out;
  }

  private static long[] combine(LinearMap.Combination sum, List<long[]> words, List<Layout> views) {
    long[] left = words.get(0);
    long[] right = words.get(1);
    int length = views.get(0).numel();
    long[] out = new long[length];

    WordSource lefts = views.get(0).reader(left);
    WordSource rights = views.get(1).reader(right);
    long[] x = WordSource.buffer(length);
    long[] y = WordSource.buffer(length);
    for (int at = 0; at < length; at += x.length) {
      int count = Math.min(x.length, length - at);
      lefts.next(x, count);
      rights.next(y, count);
      combine(x, sum.first(), y, sum.second(), x, count);
      System.arraycopy(x, 0, out, at, count);
    }
    return out;
  }

  /**
   * Nearly all factors are 1 and a power of two, and few CPUs multiply vectors of words as fast as
   * they shift them.
   */
  static void combine(long[] a, long factorA, long[] b, long factorB, long[] out, int count) {
    if (factorA == 1 && Long.bitCount(Math.abs(factorB)) == 1) {
      addShifted(a, b, Long.numberOfTrailingZeros(factorB), factorB >> 63, out, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * factorA + b[i] * factorB;
    }
  }

  private static void addShifted(
      long[] a, long[] b, int bits, long negated, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + (((b[i] << bits) ^ negated) - negated);
    }
  }
}
