package io.crypten4j.autograd;

/**
 * A convolution's immutable settings. Each takes one number for all spatial dimensions, or one for
 * each.
 */
public final class ConvOptions {
  final Geometry geometry;
  final int[] outputPadding;
  private final int groups;

  private ConvOptions(Geometry geometry, int[] outputPadding, int groups) {
    this.geometry = geometry;
    this.outputPadding = outputPadding;
    this.groups = groups;
  }

  /** A stride and a dilation of 1, no padding, and one group. */
  public static ConvOptions defaults() {
    return new ConvOptions(Geometry.DEFAULT, new int[] {0}, 1);
  }

  /** The step from one window to the next. */
  public ConvOptions withStride(int... stride) {
    return new ConvOptions(geometry.withStride(stride), outputPadding, groups);
  }

  /** Zeros on both sides. A transposed convolution cuts so many positions off instead. */
  public ConvOptions withPadding(int... padding) {
    return withPadding(padding, padding);
  }

  /** Padding that differs before and after the input. */
  public ConvOptions withPadding(int[] before, int[] after) {
    return new ConvOptions(geometry.withPadding(before, after), outputPadding, groups);
  }

  /** The step between a kernel's taps. */
  public ConvOptions withDilation(int... dilation) {
    return new ConvOptions(geometry.withDilation(dilation), outputPadding, groups);
  }

  /** Extra positions at the end of a transposed convolution's result. */
  public ConvOptions withOutputPadding(int... padding) {
    return new ConvOptions(geometry, Geometry.atLeast(0, "output padding", padding), groups);
  }

  /** The number of independent groups of channels. */
  public ConvOptions withGroups(int count) {
    return new ConvOptions(
        geometry, outputPadding, Geometry.atLeast(1, "number of groups", new int[] {count})[0]);
  }

  /** The number of groups. */
  public int groups() {
    return groups;
  }

  /** The stride in each of so many spatial dimensions. */
  public int[] stride(int dims) {
    return geometry.resolve("convolution", dims).stride();
  }

  /** The padding before the input in each of so many spatial dimensions. */
  public int[] paddingBefore(int dims) {
    return geometry.resolve("convolution", dims).before();
  }

  /** The padding after the input in each of so many spatial dimensions. */
  public int[] paddingAfter(int dims) {
    return geometry.resolve("convolution", dims).after();
  }

  /** The dilation in each of so many spatial dimensions. */
  public int[] dilation(int dims) {
    return geometry.resolve("convolution", dims).dilation();
  }

  /** The output padding in each of so many spatial dimensions. */
  public int[] outputPadding(int dims) {
    return Geometry.each("convolution", "output padding", outputPadding, dims);
  }
}
