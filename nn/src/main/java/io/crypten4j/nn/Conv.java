package io.crypten4j.nn;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A convolution or its transpose, from {@code in} channels to {@code out}. */
public final class Conv extends AbstractLayer {
  private final Parameter weight;
  private final @Nullable Parameter bias;
  private final ConvOptions options;
  private final boolean transposed;

  private Conv(
      int in,
      int out,
      int[] kernel,
      ConvOptions options,
      boolean bias,
      RandomGenerator random,
      boolean transposed) {
    Require.sizes("Conv", in, out);
    Require.sizes("Conv's kernel", kernel);
    Require.that(kernel.length <= 3, "Conv: the kernel", Arrays.toString(kernel), "1 to 3 sizes");
    int groups = options.groups();
    Require.that(
        in % groups == 0 && out % groups == 0,
        "Conv: the number of groups",
        groups,
        "a divisor of " + in + " and " + out);
    IntStream channels =
        transposed ? IntStream.of(in, out / groups) : IntStream.of(out, in / groups);
    Shape shape = Shape.of(IntStream.concat(channels, IntStream.of(kernel)).toArray());
    int fanIn = shape.numel() / shape.size(0);
    this.weight = parameter("weight", Initial.forFanIn(shape, fanIn, random));
    this.bias = bias ? parameter("bias", Initial.forFanIn(Shape.of(out), fanIn, random)) : null;
    this.options = options;
    this.transposed = transposed;
  }

  /** Any convolution. The kernel has one size for each spatial dimension. */
  public static Conv of(
      int in, int out, int[] kernel, ConvOptions options, boolean bias, RandomGenerator random) {
    return new Conv(in, out, kernel, options, bias, random, false);
  }

  /** Any transposed convolution. The kernel has one size for each spatial dimension. */
  public static Conv transposed(
      int in, int out, int[] kernel, ConvOptions options, boolean bias, RandomGenerator random) {
    return new Conv(in, out, kernel, options, bias, random, true);
  }

  /** A convolution over one spatial dimension. */
  public static Conv conv1d(int in, int out, int kernel) {
    return conv1d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv conv1d(int in, int out, int kernel, ConvOptions options) {
    return conv1d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv conv1d(int in, int out, int kernel, RandomGenerator random) {
    return conv1d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv conv1d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return of(in, out, new int[] {kernel}, options, true, random);
  }

  /** A convolution over two spatial dimensions. */
  public static Conv conv2d(int in, int out, int kernel) {
    return conv2d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv conv2d(int in, int out, int kernel, ConvOptions options) {
    return conv2d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv conv2d(int in, int out, int kernel, RandomGenerator random) {
    return conv2d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv conv2d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return of(in, out, new int[] {kernel, kernel}, options, true, random);
  }

  /** A convolution over three spatial dimensions. */
  public static Conv conv3d(int in, int out, int kernel) {
    return conv3d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv conv3d(int in, int out, int kernel, ConvOptions options) {
    return conv3d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv conv3d(int in, int out, int kernel, RandomGenerator random) {
    return conv3d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv conv3d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return of(in, out, new int[] {kernel, kernel, kernel}, options, true, random);
  }

  /** A transposed convolution over one spatial dimension. */
  public static Conv convTranspose1d(int in, int out, int kernel) {
    return convTranspose1d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv convTranspose1d(int in, int out, int kernel, ConvOptions options) {
    return convTranspose1d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv convTranspose1d(int in, int out, int kernel, RandomGenerator random) {
    return convTranspose1d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv convTranspose1d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return transposed(in, out, new int[] {kernel}, options, true, random);
  }

  /** A transposed convolution over two spatial dimensions. */
  public static Conv convTranspose2d(int in, int out, int kernel) {
    return convTranspose2d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv convTranspose2d(int in, int out, int kernel, ConvOptions options) {
    return convTranspose2d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv convTranspose2d(int in, int out, int kernel, RandomGenerator random) {
    return convTranspose2d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv convTranspose2d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return transposed(in, out, new int[] {kernel, kernel}, options, true, random);
  }

  /** A transposed convolution over three spatial dimensions. */
  public static Conv convTranspose3d(int in, int out, int kernel) {
    return convTranspose3d(in, out, kernel, ConvOptions.defaults());
  }

  /** The same with a stride, padding, dilation or groups. */
  public static Conv convTranspose3d(int in, int out, int kernel, ConvOptions options) {
    return convTranspose3d(in, out, kernel, options, new Random());
  }

  /** The same with the default options, and initial values from the generator. */
  public static Conv convTranspose3d(int in, int out, int kernel, RandomGenerator random) {
    return convTranspose3d(in, out, kernel, ConvOptions.defaults(), random);
  }

  /** The same with options, and initial values from the generator. */
  public static Conv convTranspose3d(
      int in, int out, int kernel, ConvOptions options, RandomGenerator random) {
    return transposed(in, out, new int[] {kernel, kernel, kernel}, options, true, random);
  }

  /**
   * The weight: {@code [out, in / groups, kernel...]}, or {@code [in, out / groups, kernel...]}.
   */
  public Parameter weight() {
    return weight;
  }

  /** The bias, if there is one. */
  public Optional<Parameter> bias() {
    return Optional.ofNullable(bias);
  }

  /** The stride, padding, dilation and groups. */
  public ConvOptions options() {
    return options;
  }

  /** The number of spatial dimensions. */
  public int dims() {
    return weight.get().dim() - 2;
  }

  /** Whether this is a transposed convolution. */
  public boolean isTransposed() {
    return transposed;
  }

  @Override
  public Tensor forward(Tensor input) {
    Tensor w = weight.get();
    Tensor b = valueOf(bias);
    return switch (dims()) {
      case 1 -> transposed ? input.convTranspose1d(w, b, options) : input.conv1d(w, b, options);
      case 2 -> transposed ? input.convTranspose2d(w, b, options) : input.conv2d(w, b, options);
      default -> transposed ? input.convTranspose3d(w, b, options) : input.conv3d(w, b, options);
    };
  }
}
