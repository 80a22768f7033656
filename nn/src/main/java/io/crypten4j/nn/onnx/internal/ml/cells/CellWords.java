package io.crypten4j.nn.onnx.internal.ml.cells;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.List;

/**
 * A coded input of reals. Its last dimension is new, and holds each cell's word in its {@link
 * CellDomain}, and then, if the model computes with it, the cell's value in a coarse and a fine
 * word.
 */
public final class CellWords {
  public static final int COARSE_BITS = 16;
  public static final int FINE_BITS = 40;

  /** Values must be smaller than 2 to this power, which any session can add up. */
  public static final int RANGE_BITS = 37;

  /** The size of the largest fine word, which is half a coarse step. */
  private static final long HALF_STEP = 1L << (FINE_BITS - COARSE_BITS - 1);

  private CellWords() {}

  public static int perCell(boolean withValues) {
    return withValues ? 3 : 1;
  }

  public static PlainTensor encode(PlainTensor reals, CellDomain domain, boolean withValues) {
    double[] values = reals.toDoubles();
    int count = perCell(withValues);
    Shape shape = Shapes.appended(reals.shape(), count);
    long[] words = new long[shape.numel()];
    for (int i = 0; i < values.length; i++) {
      double value = rounded(values[i], domain);
      words[count * i] = domain.word(value);
      if (withValues && !Double.isNaN(value)) {
        if (Math.getExponent(value) >= RANGE_BITS) {
          throw new IllegalArgumentException(
              "element %s is infinite or out of range; the model computes with it, so it must be smaller than 2^%d"
                  .formatted(Encoding.index(reals.shape(), i), RANGE_BITS));
        }
        words[count * i + 1] = coarse(value);
        words[count * i + 2] = fine(value);
      }
    }
    return Plain.wrap(DType.INT, shape, words);
  }

  /**
   * The coarse and the fine words, whatever they are, held so that their joined value is from
   * {@code low} to {@code high}. No one word could hold that value.
   */
  public static List<Tensor> clampedValues(
      Tensor words, CellDomain domain, double low, double high) {
    double limit = Math.scalb(1.0, RANGE_BITS);
    double from = Math.max(-limit, Math.min(limit, rounded(low, domain)));
    double to = Math.max(-limit, Math.min(limit, rounded(high, domain)));
    Tensor coarse =
        words.narrow(-1, 1, 1).clampUntrusted((double) coarse(from), (double) coarse(to));
    Tensor given = words.narrow(-1, 2, 1);
    Tensor fine = given.clampUntrusted((double) -HALF_STEP, (double) HALF_STEP);
    // Only the first and the last coarse step reach past the range.
    boolean oneStep = coarse(from) == coarse(to);
    if (Double.isFinite(low)) {
      Tensor inFirst =
          given.clampUntrusted((double) fine(from), (double) (oneStep ? fine(to) : HALF_STEP));
      fine = Tensor.where(coarse.le(Tensor.ofLongs(coarse(from))), inFirst, fine);
    }
    if (Double.isFinite(high)) {
      Tensor inLast =
          given.clampUntrusted((double) (oneStep ? fine(from) : -HALF_STEP), (double) fine(to));
      fine = Tensor.where(coarse.ge(Tensor.ofLongs(coarse(to))), inLast, fine);
    }
    return List.of(coarse, fine);
  }

  private static double rounded(double value, CellDomain domain) {
    return domain == CellDomain.FLOAT ? (float) value : value;
  }

  private static long coarse(double value) {
    return Math.round(Math.scalb(value, COARSE_BITS));
  }

  private static long fine(double value) {
    return Math.round(
        Math.scalb(value - Math.scalb((double) coarse(value), -COARSE_BITS), FINE_BITS));
  }
}
