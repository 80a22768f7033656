package io.crypten4j.core.spi.words.kernels.products;

import static io.crypten4j.core.spi.words.kernels.products.PaddedPlanes.volume;

import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.Arrays;

/**
 * A convolution and its gradients as matrix products. The unfolded image, with a row for each
 * channel and tap and a column for each image and position, is only a view. Padding costs one copy
 * of the input, after which no inner loop needs to test for a border.
 */
final class Unfolding {
  private final ConvGeometry geometry;
  private final PaddedPlanes padded;
  private final KernelOperand patches;
  private final KernelOperand filters;
  private final KernelOperand outputs;

  Unfolding(ConvGeometry geometry, long[] input, long[] weight, long[] output) {
    this.geometry = geometry;
    requireFit(geometry, input, weight, output);
    int ins = geometry.inChannels() / geometry.groups();
    int outs = geometry.outChannels() / geometry.groups();
    int taps = volume(geometry.kernel());
    int positions = volume(geometry.output());
    int planes = geometry.batch() * geometry.inChannels();
    int[] paddedSizes = paddedSizes(geometry);
    int pixels = volume(paddedSizes);
    padded = new PaddedPlanes(input, planes, geometry.input(), geometry.padding(), paddedSizes);
    Axis tapAxis = Axis.of(ins, pixels);
    Axis positionAxis = Axis.of(geometry.batch(), geometry.inChannels() * pixels);
    for (int d = 0; d < paddedSizes.length; d++) {
      int step = volume(Arrays.copyOfRange(paddedSizes, d + 1, paddedSizes.length));
      tapAxis = tapAxis.by(geometry.kernel()[d], geometry.dilation()[d] * step);
      positionAxis = positionAxis.by(geometry.output()[d], geometry.stride()[d] * step);
    }
    patches = new KernelOperand(padded.words(), 0, ins * pixels, tapAxis, positionAxis);
    filters =
        new KernelOperand(
            weight, 0, outs * ins * taps, Axis.of(outs, ins * taps), Axis.of(ins * taps, 1));
    Axis images = Axis.of(geometry.batch(), geometry.outChannels() * positions);
    outputs =
        new KernelOperand(
            output, 0, outs * positions, Axis.of(outs, positions), images.by(positions, 1));
  }

  Product convolution() {
    return new Product(filters, patches, outputs, geometry.groups(), 1, 1);
  }

  Product weightGradient() {
    return new Product(outputs, patches.transposed(), filters, geometry.groups(), 1, 1);
  }

  /** Adds into the patches, which overlap within a plane. Follow it with {@link #storeInput}. */
  Product inputGradient() {
    return new Product(
        filters.transposed(),
        outputs,
        patches,
        geometry.groups(),
        volume(geometry.kernel()),
        volume(geometry.output()));
  }

  /** Brings what was added to the patches back to the input. */
  void storeInput() {
    padded.store();
  }

  /** Refuses arrays that are too short for the geometry, and negative padding. */
  static void requireFit(ConvGeometry g, long[] input, long[] weight, long[] output) {
    long filters = (long) g.outChannels() * (g.inChannels() / g.groups());
    requireLength("input", input, (long) g.batch() * g.inChannels() * volume(g.input()));
    requireLength("weight", weight, filters * volume(g.kernel()));
    requireLength("output", output, (long) g.batch() * g.outChannels() * volume(g.output()));
    for (int padding : g.padding()) {
      if (padding < 0) {
        throw new IllegalArgumentException(
            "padding is " + Arrays.toString(g.padding()) + "; expected 0 or more");
      }
    }
  }

  private static int[] paddedSizes(ConvGeometry geometry) {
    int[] sizes = new int[geometry.input().length];
    for (int d = 0; d < sizes.length; d++) {
      long reach =
          (geometry.output()[d] - 1L) * geometry.stride()[d]
              + (geometry.kernel()[d] - 1L) * geometry.dilation()[d]
              + 1;
      sizes[d] =
          Math.toIntExact(Math.max(reach, (long) geometry.padding()[d] + geometry.input()[d]));
    }
    return sizes;
  }

  private static void requireLength(String name, long[] words, long needed) {
    if (words.length < needed) {
      throw new IllegalArgumentException(
          "the convolution's " + name + " has " + words.length + " words; expected " + needed);
    }
  }
}
