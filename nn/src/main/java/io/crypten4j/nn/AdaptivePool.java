package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A pool whose windows follow from the output's size: one number for all dimensions, or one for
 * each.
 */
public final class AdaptivePool implements Layer {
  private final boolean max;
  private final int[] outputSize;

  private AdaptivePool(boolean max, int dims, int[] sizes) {
    Require.sizes("AdaptivePool", sizes);
    Require.that(
        sizes.length == 1 || sizes.length == dims,
        "AdaptivePool: the output size",
        Arrays.toString(sizes),
        "1 or " + dims + " numbers");
    this.max = max;
    this.outputSize = IntStream.range(0, dims).map(dim -> sizes[dim % sizes.length]).toArray();
  }

  /** The largest over one spatial dimension. */
  public static AdaptivePool max1d(int... outputSize) {
    return new AdaptivePool(true, 1, outputSize);
  }

  /** The largest over two spatial dimensions. */
  public static AdaptivePool max2d(int... outputSize) {
    return new AdaptivePool(true, 2, outputSize);
  }

  /** The largest over three spatial dimensions. */
  public static AdaptivePool max3d(int... outputSize) {
    return new AdaptivePool(true, 3, outputSize);
  }

  /** The mean over one spatial dimension. */
  public static AdaptivePool avg1d(int... outputSize) {
    return new AdaptivePool(false, 1, outputSize);
  }

  /** The mean over two spatial dimensions. */
  public static AdaptivePool avg2d(int... outputSize) {
    return new AdaptivePool(false, 2, outputSize);
  }

  /** The mean over three spatial dimensions. */
  public static AdaptivePool avg3d(int... outputSize) {
    return new AdaptivePool(false, 3, outputSize);
  }

  /** Whether it takes the largest, and not the mean. */
  public boolean isMax() {
    return max;
  }

  /** The number of spatial dimensions. */
  public int dims() {
    return outputSize.length;
  }

  /** The output's size in each spatial dimension. */
  public int[] outputSize() {
    return outputSize.clone();
  }

  @Override
  public Tensor forward(Tensor input) {
    return switch (dims()) {
      case 1 -> max ? input.adaptiveMaxPool1d(outputSize) : input.adaptiveAvgPool1d(outputSize);
      case 2 -> max ? input.adaptiveMaxPool2d(outputSize) : input.adaptiveAvgPool2d(outputSize);
      default -> max ? input.adaptiveMaxPool3d(outputSize) : input.adaptiveAvgPool3d(outputSize);
    };
  }
}
