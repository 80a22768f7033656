package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.Harmonics;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Series;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A trigonometric series of {@code x = X - r}, from the opened {@code X} and no further round. The
 * dealer shares the cosines and sines of multiples of {@code r}, and the formulas for the
 * difference of two angles do the rest. The dealer does not learn the coefficients.
 */
final class FourierSeries {
  private static final int CHUNK = 512;
  private static final int DEALT_BITS = 28;
  private static final int MAX_HARMONICS = 256;

  private FourierSeries() {}

  static Shared plan(Kit kit, Shared x, long multiplier, Series series) {
    Masked masked = kit.masked(x);
    long id = kit.schedule().freshId();
    int length = x.length();
    int harmonics = series.cosines().length;
    Arguments arguments =
        new Arguments().add(id).add(masked.mask()).add(length, multiplier, harmonics);
    Request request = Gadget.SERIES.request(arguments, 2L * length * harmonics);
    Supplier<long[]> work =
        () -> evaluate(masked.opened().words(), multiplier, series, kit.dealt(id), kit.firstOnly());
    return kit.shared(kit.schedule().compute(length, request, work, masked.opened()));
  }

  private static long[] evaluate(
      long[] opened, long multiplier, Series series, WordSource dealt, long first) {
    int width = Math.min(CHUNK, opened.length);
    double unit = Math.scalb(1.0, Series.SCALE - DEALT_BITS);
    Harmonics angles = new Harmonics(width);
    long[] out = new long[opened.length];
    long[] sum = new long[width];
    long[] shares = new long[2 * width];
    for (int at = 0; at < out.length; at += width) {
      int count = Math.min(width, out.length - at);
      Arrays.fill(sum, first & Math.round(Math.scalb(series.constant(), Series.SCALE)));
      angles.start(opened, at, count, multiplier);
      for (int k = 0; k < series.cosines().length; k++) {
        dealt.next(shares, 2 * count);
        addHarmonic(
            sum,
            shares,
            angles.cosines(),
            angles.sines(),
            series.cosines()[k] * unit,
            series.sines()[k] * unit,
            count);
        angles.advance(count);
      }
      System.arraycopy(sum, 0, out, at, count);
    }
    return out;
  }

  private static void addHarmonic(
      long[] sum, long[] shares, double[] cos, double[] sin, double a, double b, int count) {
    for (int i = 0; i < count; i++) {
      sum[i] +=
          Harmonics.round(a * cos[i] + b * sin[i]) * shares[i]
              + Harmonics.round(a * sin[i] - b * cos[i]) * shares[count + i];
    }
  }

  static void deal(Dealing dealing, Arguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    long multiplier = in.word();
    int harmonics = in.integer(0, MAX_HARMONICS);
    int width = Math.min(CHUNK, length);
    Harmonics angles = new Harmonics(width);
    long[] values = new long[2 * width];
    for (int at = 0; at < length; at += width) {
      int count = Math.min(width, length - at);
      masks.next(values, count);
      angles.start(values, 0, count, multiplier);
      for (int k = 0; k < harmonics; k++) {
        encode(angles.cosines(), values, 0, count);
        encode(angles.sines(), values, count, count);
        out.shareSum(values, 2 * count);
        angles.advance(count);
      }
    }
  }

  private static void encode(double[] reals, long[] words, int at, int count) {
    for (int i = 0; i < count; i++) {
      words[at + i] = Harmonics.round(reals[i] * (1L << DEALT_BITS));
    }
  }
}
