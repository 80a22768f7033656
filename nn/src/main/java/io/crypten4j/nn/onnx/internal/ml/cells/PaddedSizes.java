package io.crypten4j.nn.onnx.internal.ml.cells;

/** The sizes that other parties learn in place of a model's own. */
public final class PaddedSizes {
  private static final int FEW = 8;
  private static final int MANY_TREES = 64;

  private PaddedSizes() {}

  public static int powerOfTwo(long size) {
    return Math.toIntExact(size <= 1 ? 1 : Long.highestOneBit(size - 1) << 1);
  }

  /**
   * The next of 1, 2, 4, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40 and so on, which adds less than a
   * quarter.
   */
  public static int of(long size) {
    if (size <= FEW) {
      return powerOfTwo(size);
    }
    return inSteps(size, Long.highestOneBit(size) / 4);
  }

  /**
   * The same up to 64, and then in steps half as long. Each tree is much of the cost, and their
   * number tells little.
   */
  public static int ofTrees(long count) {
    return count <= MANY_TREES ? of(count) : inSteps(count, Long.highestOneBit(count) / 8);
  }

  private static int inSteps(long size, long step) {
    return Math.toIntExact((size + step - 1) / step * step);
  }
}
