package io.crypten4j.inspector;

import org.jspecify.annotations.Nullable;

/**
 * The figures of a simulated tensor. NaN stands for one that does not apply.
 *
 * @param headroom how often its largest value could double before it overflows
 * @param error against the whole program in double precision
 * @param ownError against this operation alone in double precision
 * @param zeroed the share of the values other than zero that fixed point has made zero
 * @param masked how many elements hold an infinite mask, and are left out of the rest
 */
record Stats(
    double min,
    double max,
    double headroom,
    double error,
    double ownError,
    int outsideDomain,
    double zeroed,
    int masked,
    @Nullable String overflow) {
  Stats worst(Stats other) {
    return new Stats(
        -larger(-min, -other.min),
        larger(max, other.max),
        -larger(-headroom, -other.headroom),
        larger(error, other.error),
        larger(ownError, other.ownError),
        Math.max(outsideDomain, other.outsideDomain),
        larger(zeroed, other.zeroed),
        Math.max(masked, other.masked),
        overflow != null ? overflow : other.overflow);
  }

  static double larger(double a, double b) {
    return Double.isNaN(a) || b > a ? b : a;
  }

  boolean isAlarming() {
    return overflow != null || outsideDomain > 0;
  }
}
