package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.ExpRange;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * The exponential of {@code x = X - r}, from the opened {@code X} and no further round. Both are
 * multiplied so that their top bits count blocks, and the rest is a part of a block. For each block
 * that {@code X} may fall in, the dealer shares the exponential of all but the public part.
 */
final class ExpTable {
  private static final int FINE_BITS = 8;

  private ExpTable() {}

  static Shared plan(Kit kit, Shared x, ExpRange range) {
    Masked masked = kit.masked(x);
    long id = kit.schedule().freshId();
    int length = x.length();
    int indexBits = range.indexBits();
    double wanted = (range.high() - range.low()) / ((1 << indexBits) - 1);
    long multiplier = (long) (Math.scalb(1.0, 64 - indexBits - range.inputScale()) / wanted);
    double block = Math.scalb(1.0, 64 - indexBits - range.inputScale()) / (double) multiplier;
    long lowWord = (long) Math.floor(Math.scalb(range.low(), range.inputScale()));
    // The dealt factor is the smaller one at the low end, so it gets more of the bits.
    int publicBits = range.resultScale() / 2 - 2;
    double lowest =
        Math.scalb(
            StrictMath.exp(Math.scalb((double) lowWord, -range.inputScale())),
            range.resultScale() - publicBits);
    Arguments arguments =
        new Arguments().add(id).add(masked.mask()).add(length, indexBits, multiplier);
    arguments.add(Double.doubleToLongBits(block), Double.doubleToLongBits(lowest));
    Request request = Gadget.EXPONENTIAL.request(arguments, (long) length << indexBits);
    Supplier<long[]> work =
        () -> {
          long[] opened = masked.opened().words();
          WordSource dealt = kit.dealt(id);
          Growth growth = new Growth(block, Math.scalb(1.0, publicBits));
          int width = Math.min(length, WordSource.CHUNK >> indexBits);
          long[] tables = new long[width << indexBits];
          long[] out = new long[length];
          for (int at = 0; at < length; at += width) {
            int count = Math.min(width, length - at);
            dealt.next(tables, count << indexBits);
            for (int i = 0; i < count; i++) {
              long position = (opened[at + i] - lowWord) * multiplier;
              long entry = tables[(i << indexBits) + (int) (position >>> -indexBits)];
              out[at + i] = entry * Harmonics.round(growth.over(position << indexBits));
            }
          }
          return out;
        };
    return kit.shared(kit.schedule().compute(length, request, work, masked.opened()));
  }

  static void deal(Dealing dealing, Arguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    int indexBits = in.integer(1, 6);
    long multiplier = in.word();
    double block = Double.longBitsToDouble(in.word());
    Growth decay = new Growth(-block, Double.longBitsToDouble(in.word()));
    int entries = 1 << indexBits;
    double[] powers = new double[2 * entries];
    Arrays.setAll(powers, i -> StrictMath.exp(block * (i % entries)));
    int width = Math.min(length, WordSource.CHUNK >> indexBits);
    long[] mask = new long[width];
    long[] tables = new long[width << indexBits];
    for (int at = 0; at < length; at += width) {
      int count = Math.min(width, length - at);
      masks.next(mask, count);
      for (int i = 0; i < count; i++) {
        long position = mask[i] * multiplier;
        double factor = decay.over(position << indexBits);
        int rotation = entries - (int) (position >>> -indexBits);
        for (int entry = 0; entry < entries; entry++) {
          tables[(i << indexBits) + entry] = (long) Math.rint(factor * powers[rotation + entry]);
        }
      }
      out.shareSum(tables, count << indexBits);
    }
  }

  /** {@code gain * exp(rate * t)} for t in [0, 1), with the same bits on every machine. */
  private static final class Growth {
    private final double[] coarse = new double[1 << FINE_BITS];
    private final double rate;

    Growth(double rate, double gain) {
      this.rate = Math.scalb(rate, -FINE_BITS - 53);
      double step = StrictMath.exp(rate / coarse.length);
      coarse[0] = gain;
      for (int i = 1; i < coarse.length; i++) {
        coarse[i] = coarse[i - 1] * step;
      }
    }

    /** Takes t as an unsigned fraction of 2^64. */
    double over(long t) {
      double d = (double) (t << FINE_BITS >>> 11) * rate;
      return coarse[(int) (t >>> -FINE_BITS)]
          * (1 + d * (1 + d * (0.5 + d * (1.0 / 6 + d * (1.0 / 24)))));
    }
  }
}
