package io.crypten4j.nn.onnx.internal.ml.cells;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Plain;
import java.util.stream.IntStream;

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

  private CellWords() {}

  public static int perCell(boolean withValues) {
    return withValues ? 3 : 1;
  }

  /** The shape with one more dimension. */
  public static Shape widened(Shape shape, int size) {
    return Shape.of(IntStream.concat(IntStream.of(shape.toArray()), IntStream.of(size)).toArray());
  }

  public static PlainTensor encode(PlainTensor reals, CellDomain domain, boolean withValues) {
    double[] values = reals.toDoubles();
    int count = perCell(withValues);
    Shape shape = widened(reals.shape(), count);
    long[] words = new long[shape.numel()];
    for (int i = 0; i < values.length; i++) {
      double value = domain == CellDomain.FLOAT ? (float) values[i] : values[i];
      words[count * i] = domain.word(value);
      if (withValues && !Double.isNaN(value)) {
        if (Math.getExponent(value) >= RANGE_BITS) {
          throw new IllegalArgumentException(
              "element %s is infinite or out of range; the model computes with it, so it must be smaller than 2^%d"
                  .formatted(Encoding.index(reals.shape(), i), RANGE_BITS));
        }
        long coarse = Math.round(Math.scalb(value, COARSE_BITS));
        words[count * i + 1] = coarse;
        words[count * i + 2] =
            Math.round(Math.scalb(value - Math.scalb((double) coarse, -COARSE_BITS), FINE_BITS));
      }
    }
    return Plain.wrap(DType.INT, shape, words);
  }
}
