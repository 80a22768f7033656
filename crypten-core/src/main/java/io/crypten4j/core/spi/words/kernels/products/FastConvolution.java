package io.crypten4j.core.spi.words.kernels.products;

import static io.crypten4j.core.spi.words.ring.Counts.ceilDiv;

import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A 3x3 or 5x5 convolution at stride 1, and its gradients, with a fast filter nested in both
 * dimensions. The output is cut into square tiles, and each product sums over the channels.
 */
final class FastConvolution {
  private static final int[] ONES = {1, 1};

  private final int groups;
  private final PaddedPlanes inputPlanes;
  private final PaddedPlanes outputPlanes;
  private final SplitOperand inputs;
  private final SplitOperand filters;
  private final SplitOperand outputs;

  FastConvolution(ConvGeometry g, FastAlgorithm filter, long[] in, long[] weight, long[] out) {
    Unfolding.requireFit(g, in, weight, out);
    groups = g.groups();
    int taps = filter.left().inputs();
    int tile = filter.out().inputs();
    int[] tiles = {ceilDiv(g.output()[0], tile), ceilDiv(g.output()[1], tile)};
    int[] outSizes = {tiles[0] * tile, tiles[1] * tile};
    int[] inSizes = new int[2];
    for (int d = 0; d < 2; d++) {
      inSizes[d] = Math.max(outSizes[d] + taps - 1, g.padding()[d] + g.input()[d]);
    }
    inputPlanes = new PaddedPlanes(in, g.batch() * g.inChannels(), g.input(), g.padding(), inSizes);
    outputPlanes =
        new PaddedPlanes(out, g.batch() * g.outChannels(), g.output(), new int[2], outSizes);
    KernelOperand patches = corners(g, inputPlanes, g.inChannels(), inSizes, tiles, tile);
    inputs = split(patches, inSizes[1], filter.right());
    KernelOperand results = corners(g, outputPlanes, g.outChannels(), outSizes, tiles, tile);
    outputs = split(results, outSizes[1], filter.out());
    int ins = g.inChannels() / groups;
    int outs = g.outChannels() / groups;
    int area = taps * taps;
    Axis rows = Axis.of(outs, ins * area);
    KernelOperand firstTaps =
        new KernelOperand(weight, 0, outs * ins * area, rows, Axis.of(ins, area));
    filters = split(firstTaps, taps, filter.left());
  }

  /** The filter that fits the geometry, if there is one and it saves time. */
  static @Nullable FastAlgorithm filterFor(ConvGeometry g, Router router) {
    if (!Arrays.equals(g.stride(), ONES) || !Arrays.equals(g.dilation(), ONES)) {
      return null;
    }
    int taps = g.kernel()[0];
    if (taps != g.kernel()[1] || (taps != 3 && taps != 5)) {
      return null;
    }
    FastAlgorithm filter = taps == 3 ? FastAlgorithm.THREE_TAPS : FastAlgorithm.FIVE_TAPS;
    int tile = filter.out().inputs();
    int products = filter.out().results();
    int ins = g.inChannels() / g.groups();
    int outs = g.outChannels() / g.groups();
    double images = g.batch();
    double tiles = images * ceilDiv(g.output()[0], tile) * ceilDiv(g.output()[1], tile);
    double positions = images * g.output()[0] * g.output()[1];
    double fast = SplitProduct.cost(products * products, outs, ins, tiles, router);
    double direct = BlockedKernel.cost(outs, ins * taps * taps, positions, router);
    return fast < direct && ins > 0 && outs > 0 && tiles > 0 ? filter : null;
  }

  /** The first word of each tile, with a row for each channel. */
  private static KernelOperand corners(
      ConvGeometry g, PaddedPlanes planes, int channels, int[] sizes, int[] tiles, int tile) {
    int area = sizes[0] * sizes[1];
    int each = channels / g.groups();
    Axis columns =
        Axis.of(g.batch(), channels * area).by(tiles[0], tile * sizes[1]).by(tiles[1], tile);
    return new KernelOperand(planes.words(), 0, each * area, Axis.of(each, area), columns);
  }

  private static SplitOperand split(KernelOperand corners, int lineLength, Transform transform) {
    int side = transform.inputs();
    int[] parts = new int[side * side];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = i / side * lineLength + i % side;
    }
    return new SplitOperand(corners, parts, transform, transform);
  }

  void addOutput(BlockedKernel kernel) {
    new SplitProduct(filters, inputs, outputs, groups).addWith(kernel);
    outputPlanes.store();
  }

  void addInputGradient(BlockedKernel kernel) {
    new SplitProduct(filters.transposed(), outputs, inputs, groups).addWith(kernel);
    inputPlanes.store();
  }

  void addWeightGradient(BlockedKernel kernel) {
    new SplitProduct(outputs, inputs.transposed(), filters, groups).addWith(kernel);
  }
}
