package io.crypten4j.nn;

import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;

/** The largest or the mean of sliding windows. */
public final class Pool implements Layer {
  private final boolean max;
  private final int dims;
  private final PoolOptions options;

  private Pool(boolean max, int dims, PoolOptions options) {
    this.max = max;
    this.dims = dims;
    this.options = options;
  }

  /** The largest of windows that do not overlap, over one spatial dimension. */
  public static Pool max1d(int kernel) {
    return max1d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool max1d(PoolOptions options) {
    return new Pool(true, 1, options);
  }

  /** The largest of windows that do not overlap, over two spatial dimensions. */
  public static Pool max2d(int kernel) {
    return max2d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool max2d(PoolOptions options) {
    return new Pool(true, 2, options);
  }

  /** The largest of windows that do not overlap, over three spatial dimensions. */
  public static Pool max3d(int kernel) {
    return max3d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool max3d(PoolOptions options) {
    return new Pool(true, 3, options);
  }

  /** The mean of windows that do not overlap, over one spatial dimension. */
  public static Pool avg1d(int kernel) {
    return avg1d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool avg1d(PoolOptions options) {
    return new Pool(false, 1, options);
  }

  /** The mean of windows that do not overlap, over two spatial dimensions. */
  public static Pool avg2d(int kernel) {
    return avg2d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool avg2d(PoolOptions options) {
    return new Pool(false, 2, options);
  }

  /** The mean of windows that do not overlap, over three spatial dimensions. */
  public static Pool avg3d(int kernel) {
    return avg3d(PoolOptions.kernel(kernel));
  }

  /** The same for any windows. */
  public static Pool avg3d(PoolOptions options) {
    return new Pool(false, 3, options);
  }

  /** Whether it takes the largest, and not the mean. */
  public boolean isMax() {
    return max;
  }

  /** The number of spatial dimensions. */
  public int dims() {
    return dims;
  }

  /** The windows. */
  public PoolOptions options() {
    return options;
  }

  @Override
  public Tensor forward(Tensor input) {
    return switch (dims()) {
      case 1 -> max ? input.maxPool1d(options) : input.avgPool1d(options);
      case 2 -> max ? input.maxPool2d(options) : input.avgPool2d(options);
      default -> max ? input.maxPool3d(options) : input.avgPool3d(options);
    };
  }
}
