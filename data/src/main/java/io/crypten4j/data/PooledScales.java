package io.crypten4j.data;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Means and deviations of all owners' values together. The sums are exact, so nothing cancels at
 * any size, and no rounding tells how the values are spread over the owners.
 */
final class PooledScales {
  /** A Mersenne prime with room for 2^50 squares of 1e100, the largest number in a table. */
  private static final BigInteger PRIME = BigInteger.ONE.shiftLeft(1279).subtract(BigInteger.ONE);

  private static final int FRACTIONAL_BITS = 280;
  private static final int MANTISSA_BITS = 52;

  private PooledScales() {}

  /**
   * Reveals each column's count, sum and sum of squares.
   *
   * @param values gives a party's values in a column, with NaN for a missing one
   */
  static List<Scale> reveal(
      Session mpc, List<String> columns, BiFunction<Party, String, double[]> values) {
    Function<Party, BigInteger[]> terms =
        party ->
            columns.stream()
                .flatMap(column -> Arrays.stream(moments(values.apply(party, column))))
                .toArray(BigInteger[]::new);
    BigInteger[] totals = new BlindSums(mpc, PRIME).reveal(3 * columns.size(), terms);
    List<Scale> scales = new ArrayList<>();
    for (int i = 0; i < totals.length; i += 3) {
      scales.add(scale(totals[i], signed(totals[i + 1]), totals[i + 2]));
    }
    return scales;
  }

  private static BigInteger[] moments(double[] values) {
    long count = 0;
    BigInteger sum = BigInteger.ZERO;
    BigInteger squares = BigInteger.ZERO;
    for (double value : values) {
      if (!Double.isNaN(value)) {
        int shift = Math.max(0, Math.getExponent(value) - MANTISSA_BITS + FRACTIONAL_BITS);
        BigInteger digits = BigInteger.valueOf((long) Math.scalb(value, FRACTIONAL_BITS - shift));
        count++;
        sum = sum.add(digits.shiftLeft(shift));
        squares = squares.add(digits.multiply(digits).shiftLeft(2 * shift));
      }
    }
    return new BigInteger[] {BigInteger.valueOf(count), sum, squares};
  }

  private static BigInteger signed(BigInteger total) {
    return total.bitLength() < PRIME.bitLength() ? total : total.subtract(PRIME);
  }

  private static Scale scale(BigInteger count, BigInteger sum, BigInteger squares) {
    if (count.signum() == 0) {
      return new Scale(0, 0);
    }
    BigInteger divisor = count.shiftLeft(FRACTIONAL_BITS);
    BigInteger spread = count.multiply(squares).subtract(sum.pow(2));
    return new Scale(quotient(sum, divisor), Math.sqrt(quotient(spread, divisor.pow(2))));
  }

  private static double quotient(BigInteger a, BigInteger b) {
    return new BigDecimal(a).divide(new BigDecimal(b), MathContext.DECIMAL128).doubleValue();
  }
}
