package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Changes that leave a text well formed, and the odd values that they put in. */
public final class Edits {
  static final List<Long> INTEGERS =
      List.of(
          0L,
          1L,
          -1L,
          2L,
          3L,
          5L,
          7L,
          17L,
          64L,
          1000L,
          1L << 16,
          1L << 28,
          (1L << 31) - 1,
          -1L << 31,
          1L << 32,
          Long.MAX_VALUE,
          Long.MIN_VALUE);
  static final List<Double> REALS =
      List.of(
          0.0,
          -0.0,
          1.0,
          -1.0,
          0.5,
          1e-320,
          1e-30,
          1e9,
          1e38,
          -1e308,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);

  private static final List<String> WORDS =
      List.of(
          "", " ", "x", "-", "é", "%s", "1e999", "1e-99999999", "1e99999999999", "9".repeat(30));
  private static final Pattern XML_VALUE =
      Pattern.compile("(?<==\")[^\"]*(?=\")|(?<=>)[^<>\0]+(?=<)");

  private Edits() {}

  public static <T> T any(List<T> values, SplittableRandom random) {
    return values.get(random.nextInt(values.size()));
  }

  /** A number at some limit, or a word that is none. */
  static String oddText(SplittableRandom random) {
    List<?> values = any(List.of(INTEGERS, REALS, WORDS), random);
    return any(values, random).toString();
  }

  /** Gives one attribute or text another's value or an odd one. */
  static byte[] ofXml(byte[] bytes, SplittableRandom random) {
    String xml = new String(bytes, UTF_8);
    List<MatchResult> values = XML_VALUE.matcher(xml).results().toList();
    MatchResult old = any(values, random);
    String value =
        switch (random.nextInt(3)) {
          case 0 -> any(values, random).group();
          case 1 -> old.group().replaceFirst("\\d+", oddText(random));
          default -> oddText(random);
        };
    return (xml.substring(0, old.start()) + value + xml.substring(old.end())).getBytes(UTF_8);
  }
}
