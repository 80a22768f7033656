package io.crypten4j.nn;

import java.util.Arrays;

/** Checks of settings, each of which returns what it was given. */
final class Require {
  private Require() {}

  static int[] sizes(String layer, int... sizes) {
    if (sizes.length == 0 || Arrays.stream(sizes).anyMatch(size -> size < 1)) {
      throw new IllegalArgumentException(
          layer + ": the sizes are " + Arrays.toString(sizes) + "; expected at least 1");
    }
    return sizes;
  }

  static double notNegative(String setting, double value) {
    return that(
        value >= 0 && Double.isFinite(value), setting, value, "a finite number of at least 0");
  }

  static double belowOne(String setting, double value) {
    return that(value >= 0 && value < 1, setting, value, "at least 0 and less than 1");
  }

  static double fraction(String setting, double value) {
    return that(value >= 0 && value <= 1, setting, value, "0 to 1");
  }

  static <T> T that(boolean holds, String setting, T value, String expected) {
    if (!holds) {
      throw new IllegalArgumentException(setting + " is " + value + "; expected " + expected);
    }
    return value;
  }
}
