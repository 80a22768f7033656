package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;
import static io.crypten4j.data.internal.parties.Integers.isPositive;
import static io.crypten4j.data.internal.parties.Integers.shiftRight;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import io.crypten4j.data.internal.parties.Integers.TopBit;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The means and deviations of columns of numbers, as secret integers with one element a column.
 *
 * @param window the {@linkplain ScaleWindows window} in whose units the others count
 * @param mean modulo 2^64
 * @param upperMean the mean without its lowest {@value #LOW_BITS} bits
 * @param deviation zero for a constant column
 * @param lowest the sort key of the lowest cell whose distance from the mean fits a word
 * @param highest that of the highest
 */
record SecretScales(
    Tensor window, Tensor mean, Tensor upperMean, Tensor deviation, Tensor lowest, Tensor highest) {
  static final int LOW_BITS = 48;

  /** Of the {@link #state}. */
  static final int ROWS = 6;

  private static final int DIGIT_BITS = 24;
  private static final int MEAN_DIGITS = 5;

  /** What is revealed of a root: five digits. */
  private static final int RESULT_BITS = 16;

  private static final int FACTOR_BITS = 20;

  /**
   * Fits the training rows of all owners, and opens nothing.
   *
   * @param rows the number of training rows, up to 10^8
   * @param moments gives a party's own for each column, at that party
   * @param rounded whether a deviation becomes a power of two, and a mean a multiple of a quarter
   *     of that. Then whoever comes to know them cannot subtract its own rows to find the rest
   */
  public static SecretScales fit(
      Session mpc,
      int columns,
      int rows,
      Function<Party, List<ColumnMoments>> moments,
      boolean rounded) {
    return new ScaleFit(mpc, columns, rows, moments).scales(rounded);
  }

  /** The scales that gave this {@link #state}. */
  public static SecretScales of(Tensor state) {
    List<Tensor> rows = state.unbind(0);
    return new SecretScales(
        rows.get(0), rows.get(1), rows.get(2), rows.get(3), rows.get(4), rows.get(5));
  }

  /** All of it as one matrix, with a column for each. */
  public Tensor state() {
    return Tensor.stack(0, window, mean, upperMean, deviation, lowest, highest);
  }

  /** The number of columns. */
  public int columns() {
    return window.size(0);
  }

  /** For each column, whether its training rows differ. */
  public Tensor varies() {
    return isPositive(deviation);
  }

  /**
   * Gives one party each column's mean and deviation, with a count of zero. They are opened in
   * normal form, since the window tells how far apart the owners are.
   */
  public Optional<List<ColumnMoments>> revealTo(Party recipient) {
    TopBit top = TopBit.of(deviation, ScaleFit.DEVIATION_BITS);
    Tensor low = mean.sub(upperMean.mul(1L << LOW_BITS));
    List<Tensor> digits = new ArrayList<>(digits(low, LOW_BITS / DIGIT_BITS));
    digits.addAll(digits(upperMean, MEAN_DIGITS - digits.size()));
    List<Tensor> opened = new ArrayList<>();
    opened.add(window.mul(ScaleWindows.STRIDE).add(top.position()));
    opened.add(deviation.mul(top.lift()));
    Tensor carry = constant(0);
    for (Tensor digit : digits) {
      List<Tensor> lifted = digits(digit.mul(top.lift()).add(carry), 2);
      opened.add(lifted.get(0));
      carry = lifted.get(1);
    }
    opened.add(carry);
    return Purpose.of(
            "the rounded means and deviations of pooled columns or of the label",
            () -> Tensor.stack(1, opened).revealTo(recipient))
        .map(words -> Tensor.of(words).unbind(0).stream().map(SecretScales::decode).toList());
  }

  /** The lowest first. The last is signed, and holds all the rest. */
  private static List<Tensor> digits(Tensor x, int count) {
    List<Tensor> digits = new ArrayList<>();
    Tensor rest = x;
    while (digits.size() < count - 1) {
      Tensor higher = shiftRight(rest, DIGIT_BITS);
      digits.add(rest.sub(higher.mul(1L << DIGIT_BITS)));
      rest = higher;
    }
    digits.add(rest);
    return digits;
  }

  private static ColumnMoments decode(Tensor column) {
    long[] words = column.plain().toLongs();
    int exponent = ScaleWindows.exponent(0) + (int) words[0] - (ScaleFit.DEVIATION_BITS - 1);
    BigInteger mean = BigInteger.ZERO;
    for (int i = words.length - 1; i > 1; i--) {
      mean = mean.shiftLeft(DIGIT_BITS).add(BigInteger.valueOf(words[i]));
    }
    return new ColumnMoments(
        0, Math.scalb(mean.doubleValue(), exponent), Math.scalb((double) words[1], exponent));
  }

  /**
   * Reveals a sum of standardised squares in the units of the only column. The product is opened in
   * normal form, which shows neither factor.
   */
  public double revealInUnits(Tensor squares) {
    int bits = squares.shared().fractionalBits();
    Tensor words = Tensor.of(RawWords.of((Secret) squares.shared(), bits)).maximum(constant(0));
    Floating sum = Floating.of(words.reshape(1), 62, FACTOR_BITS);
    Floating scale = Floating.of(deviation, ScaleFit.DEVIATION_BITS, FACTOR_BITS);
    Floating product =
        Floating.of(
            sum.mantissa().mul(scale.mantissa()).mul(scale.mantissa()),
            3 * FACTOR_BITS,
            RESULT_BITS);
    Tensor exponent =
        scale.exponent().add(window.mul(ScaleWindows.STRIDE)).mul(2).add(sum.exponent());
    long[] opened =
        Purpose.of(
                "the error on the held-out rows",
                () ->
                    Tensor.cat(
                            0,
                            product.mantissa(),
                            exponent.add(product.exponent()).keep(isPositive(product.mantissa())))
                        .reveal())
            .toLongs();
    return Math.scalb((double) opened[0], (int) opened[1] + 2 * ScaleWindows.exponent(0) - bits);
  }

  private record Floating(Tensor mantissa, Tensor exponent) {
    /** Cuts integers below 2^width to their highest bits. */
    static Floating of(Tensor x, int width, int bits) {
      TopBit top = TopBit.of(x, width);
      return new Floating(
          shiftRight(x.mul(top.lift()), width - bits), top.position().sub(bits - 1));
    }
  }
}
