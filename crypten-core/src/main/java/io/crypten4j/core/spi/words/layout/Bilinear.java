package io.crypten4j.core.spi.words.layout;

import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.kernels.LowBitKernels;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.stream.IntStream;

/** A product that is linear in each of two tensors, and dearer than reading them. */
public sealed interface Bilinear {
  Shape resultShape(Shape left, Shape right);

  /** The most products that are added up in one result. */
  long terms(Shape left);

  void addTo(
      long[] out,
      RingKernel kernel,
      long[] left,
      Layout leftLayout,
      long[] right,
      Layout rightLayout);

  /**
   * Adds the product in which one factor counts only with the lowest bit of each word. It runs on
   * the CPU and looks up tables by those bits, so they must be public.
   */
  void addLowBitsTo(
      long[] out, long[] left, Layout leftLayout, long[] right, Layout rightLayout, boolean ofLeft);

  /** For which factor {@link #addLowBitsTo} is cheaper. Every member gets the same answer. */
  LowBits cheaperLowBits(Shape left, Shape right);

  /** The factor whose lowest bits are worth multiplying on their own. */
  enum LowBits {
    LEFT,
    RIGHT,
    /** The product is so small or thin that either would cost much of a full one. */
    NEITHER;

    private static final double MOST_RELATIVE_COST = 0.4;

    /** For a matrix product whose result has so many lines from each factor. */
    private static LowBits cheaper(double leftLines, double depth, double rightLines) {
      double left = LowBitKernels.relativeCost(leftLines, depth, rightLines);
      double right = LowBitKernels.relativeCost(rightLines, depth, leftLines);
      if (Math.min(left, right) > MOST_RELATIVE_COST) {
        return NEITHER;
      }
      return left <= right ? LEFT : RIGHT;
    }
  }

  /** {@code [batch..., m, k]} times {@code [batch..., k, n]}. */
  record MatrixProduct() implements Bilinear {
    @Override
    public Shape resultShape(Shape left, Shape right) {
      return left.with(-1, right.size(-1));
    }

    @Override
    public long terms(Shape left) {
      return left.size(-1);
    }

    @Override
    public void addTo(
        long[] out,
        RingKernel kernel,
        long[] left,
        Layout leftLayout,
        long[] right,
        Layout rightLayout) {
      int each = leftLayout.shape().size(-2) * rightLayout.shape().size(-1);
      int batch = each == 0 ? 0 : out.length / each;
      kernel.addProducts(
          matrix(left, leftLayout),
          offsets(leftLayout, batch),
          matrix(right, rightLayout),
          offsets(rightLayout, batch),
          out);
    }

    @Override
    public void addLowBitsTo(
        long[] out,
        long[] left,
        Layout leftLayout,
        long[] right,
        Layout rightLayout,
        boolean ofLeft) {
      RingKernel kernel = ofLeft ? LowBitKernels.OF_ROWS : LowBitKernels.OF_COLUMNS;
      addTo(out, kernel, left, leftLayout, right, rightLayout);
    }

    @Override
    public LowBits cheaperLowBits(Shape left, Shape right) {
      return LowBits.cheaper(left.size(-2), left.size(-1), right.size(-1));
    }

    private static Matrix matrix(long[] words, Layout layout) {
      Shape shape = layout.shape();
      int[] strides = layout.strides();
      int rank = shape.rank();
      return new Matrix(
          words,
          layout.offset(),
          shape.size(-2),
          shape.size(-1),
          strides[rank - 2],
          strides[rank - 1]);
    }

    private static int[] offsets(Layout layout, int batch) {
      Shape shape = layout.shape();
      int[] offsets = new int[batch];
      for (int i = 0; i < batch; i++) {
        offsets[i] = layout.offset();
        for (int dim = shape.rank() - 3, rest = i; dim >= 0; rest /= shape.size(dim), dim--) {
          offsets[i] += rest % shape.size(dim) * layout.strides()[dim];
        }
      }
      return offsets;
    }
  }

  /** Which of a convolution's three tensors is computed from the other two. */
  enum Unknown {
    /** From the input and the weight. */
    OUTPUT,
    /** From the output and the weight: the transposed convolution. */
    INPUT,
    /** From the input and the output. */
    WEIGHT
  }

  /** A convolution or one of its gradients. */
  record Convolution(ConvGeometry geometry, Unknown unknown) implements Bilinear {
    @Override
    public Shape resultShape(Shape left, Shape right) {
      ConvGeometry g = geometry;
      return switch (unknown) {
        case OUTPUT -> shape(g.batch(), g.outChannels(), g.output());
        case INPUT -> shape(g.batch(), g.inChannels(), g.input());
        case WEIGHT -> shape(g.outChannels(), g.inChannels() / g.groups(), g.kernel());
      };
    }

    @Override
    public long terms(Shape left) {
      ConvGeometry g = geometry;
      return switch (unknown) {
        case OUTPUT -> (long) (g.inChannels() / g.groups()) * Shape.of(g.kernel()).numel();
        case INPUT -> (long) (g.outChannels() / g.groups()) * Shape.of(g.kernel()).numel();
        case WEIGHT -> (long) g.batch() * Shape.of(g.output()).numel();
      };
    }

    @Override
    public void addLowBitsTo(
        long[] out,
        long[] left,
        Layout leftLayout,
        long[] right,
        Layout rightLayout,
        boolean ofLeft) {
      RingKernel kernel = ofLeft ? LowBitKernels.OF_COLUMNS : LowBitKernels.OF_ROWS;
      addTo(out, kernel, left, leftLayout, right, rightLayout);
    }

    @Override
    public LowBits cheaperLowBits(Shape left, Shape right) {
      ConvGeometry g = geometry;
      double positions = (double) g.batch() * Shape.of(g.output()).numel();
      int ins = g.inChannels() / g.groups();
      double taps = (double) ins * Shape.of(g.kernel()).numel();
      int filters = g.outChannels() / g.groups();
      return switch (unknown) {
        case OUTPUT -> LowBits.cheaper(positions, taps, filters);
        case INPUT -> LowBits.cheaper(positions, filters, taps);
        case WEIGHT -> LowBits.cheaper(taps, positions, filters);
      };
    }

    private static Shape shape(int first, int second, int[] rest) {
      return Shape.of(IntStream.concat(IntStream.of(first, second), IntStream.of(rest)).toArray());
    }

    @Override
    public void addTo(
        long[] out,
        RingKernel kernel,
        long[] left,
        Layout leftLayout,
        long[] right,
        Layout rightLayout) {
      long[] a = leftLayout.read(left);
      long[] b = rightLayout.read(right);
      switch (unknown) {
        case OUTPUT -> kernel.addConvolution(geometry, a, b, out);
        case INPUT -> kernel.addInputGradient(geometry, a, b, out);
        case WEIGHT -> kernel.addWeightGradient(geometry, a, b, out);
      }
    }
  }
}
