package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.core.internal.mpc.Harmonics;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.spi.words.layout.WordSource;

/**
 * A trigonometric series of {@code x = X - r} as a sum of products, by the formulas for the
 * difference of two angles. The dealer has the cosines and sines of multiples of {@code r}, and
 * does not learn the coefficients. Both sides give their terms in the same order.
 */
public final class SeriesTerms {
  /** The most elements in a run. */
  public static final int CHUNK = 512;

  private static final int DEALT_BITS = 28;
  private static final int MAX_HARMONICS = 256;

  /** Takes one term of a run of elements. It may overwrite the array. */
  @FunctionalInterface
  public interface Sink {
    void take(long[] terms, int firstElement, int count);
  }

  private SeriesTerms() {}

  public static long constant(Series series) {
    return Math.round(Math.scalb(series.constant(), Series.SCALE));
  }

  /** The public factors. */
  public static void ofOpened(long[] opened, long multiplier, Series series, Sink sink) {
    ofOpened(opened, multiplier, series, Series.SCALE - DEALT_BITS, sink);
  }

  /** The same with so many fractional bits. */
  public static void ofOpened(long[] opened, long multiplier, Series series, int bits, Sink sink) {
    int width = Math.min(CHUNK, opened.length);
    double unit = Math.scalb(1.0, bits);
    Harmonics angles = new Harmonics(width);
    long[] terms = new long[width];
    for (int at = 0; at < opened.length; at += width) {
      int count = Math.min(width, opened.length - at);
      angles.start(opened, at, count, multiplier);
      for (int k = 0; k < series.cosines().length; k++, angles.advance(count)) {
        double a = series.cosines()[k] * unit;
        double b = series.sines()[k] * unit;
        sink.take(mixed(angles, a, b, terms, count), at, count);
        sink.take(mixed(angles, -b, a, terms, count), at, count);
      }
    }
  }

  /**
   * The dealt factors, for a request that goes on with the length, the multiplier and the
   * harmonics.
   */
  public static void ofMasks(WordSource masks, RequestArguments.Reader in, Sink sink) {
    ofMasks(masks, in.length(), in.word(), harmonics(in), DEALT_BITS, sink);
  }

  public static int harmonics(RequestArguments.Reader in) {
    return in.integer(0, MAX_HARMONICS);
  }

  /** The dealt factors, with so many fractional bits. */
  public static void ofMasks(
      WordSource masks, int length, long multiplier, int harmonics, int bits, Sink sink) {
    int width = Math.min(CHUNK, length);
    double unit = Math.scalb(1.0, bits);
    Harmonics angles = new Harmonics(width);
    long[] terms = new long[width];
    for (int at = 0; at < length; at += width) {
      int count = Math.min(width, length - at);
      masks.next(terms, count);
      angles.start(terms, 0, count, multiplier);
      for (int k = 0; k < harmonics; k++, angles.advance(count)) {
        sink.take(rounded(angles.cosines(), unit, terms, count), at, count);
        sink.take(rounded(angles.sines(), unit, terms, count), at, count);
      }
    }
  }

  private static long[] rounded(double[] values, double unit, long[] into, int count) {
    for (int i = 0; i < count; i++) {
      into[i] = Harmonics.round(unit * values[i]);
    }
    return into;
  }

  private static long[] mixed(
      Harmonics angles, double ofCosine, double ofSine, long[] into, int count) {
    double[] cos = angles.cosines();
    double[] sin = angles.sines();
    for (int i = 0; i < count; i++) {
      into[i] = Harmonics.round(ofCosine * cos[i] + ofSine * sin[i]);
    }
    return into;
  }
}
