package io.crypten4j.test.leaks;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Checks that uniform words fail with a chance below 10^-18 each. A run makes fewer than 10^8 of
 * them, so its chance of a false alarm is below 10^-9.
 */
final class Uniformity {
  private static final double FALSE_ALARM = 1e-18;
  private static final long LOW_BIT_OF_EACH_BYTE = 0x0101010101010101L;

  private Uniformity() {}

  /** How far a count of independent events may lie from its mean, by Hoeffding's inequality. */
  static double slack(long trials) {
    return Math.sqrt(trials * Math.log(2 / FALSE_ALARM) / 2);
  }

  /** Says what is wrong, if a bit leans to one side or follows its neighbour. */
  static Optional<String> bias(long[] words) {
    long bits = (long) Long.SIZE * words.length;
    long ones = Arrays.stream(words).map(Long::bitCount).sum();
    if (Math.abs(ones - bits / 2.0) > slack(bits)) {
      return Optional.of("biased: " + ones + " of " + bits + " bits are set");
    }
    return biasedBit(words, "bit")
        .or(
            () ->
                biasedBit(
                    Arrays.stream(words).map(w -> w ^ w << 1).toArray(), "the change at bit"));
  }

  private static Optional<String> biasedBit(long[] words, String what) {
    int[] ones = new int[Long.SIZE];
    for (int from = 0; from < words.length; from += 255) {
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        // Eight counters of one byte each.
        long counters = 0;
        for (int i = from, end = Math.min(words.length, from + 255); i < end; i++) {
          counters += words[i] >>> bit & LOW_BIT_OF_EACH_BYTE;
        }
        for (int place = 0; place < Long.SIZE; place += Byte.SIZE) {
          ones[place + bit] += (int) (counters >>> place & 255);
        }
      }
    }
    double slack = slack(words.length);
    return IntStream.range(0, Long.SIZE)
        .filter(bit -> Math.abs(ones[bit] - words.length / 2.0) > slack)
        .mapToObj(
            bit ->
                "biased: " + what + " " + bit + " is set in " + ones[bit] + " of " + words.length)
        .findFirst();
  }

  /** Says what is wrong, if more words repeat than chance allows: one, among 10^5. */
  static Optional<String> repeats(long[] words) {
    long[] sorted = words.clone();
    Arrays.sort(sorted);
    long repeats =
        IntStream.range(1, sorted.length).filter(i -> sorted[i] == sorted[i - 1]).count();
    double expected = Math.scalb((double) words.length * words.length, -65);
    double chance = 1;
    for (int k = 1; k <= repeats && chance > 0; k++) {
      chance *= expected / k;
    }
    return chance < FALSE_ALARM
        ? Optional.of("repeated: " + repeats + " of " + words.length + " words")
        : Optional.empty();
  }
}
