package io.crypten4j.benchmarks.jmh;

import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The ring's products on one core. Read the {@code multiplyAdds} lines: one operation a nanosecond
 * is a billion a second. {@code -jvmArgsAppend -Dcrypten4j.kernel=scalar} measures another kernel.
 * The count is that of the plain method, and the warm-up outlasts the vector tile's trial.
 */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsPrepend = {"--add-modules=jdk.incubator.vector", "-XX:ActiveProcessorCount=1", "-Xmx1g"})
public class RingKernelBenchmark {
  /** Counts the arithmetic, so that different shapes can be compared. */
  @State(Scope.Thread)
  @AuxCounters
  public static class Work {
    public long multiplyAdds;

    @Setup(Level.Iteration)
    public void reset() {
      multiplyAdds = 0;
    }
  }

  /** Two matrices, given as rows x depth x columns. */
  @State(Scope.Thread)
  public static class Matrices {
    @Param({
      "512x512x512",
      "128x784x128",
      "784x128x128",
      "128x768x3072",
      "128x64x128",
      "128x128x10",
      "64x30x2"
    })
    public String shape = "";

    private Matrix left = Matrix.dense(new long[0], 0, 0, 0);
    private Matrix right = left;
    private long[] out = {};

    @Setup
    public void fill() {
      int[] sizes = sizes(shape);
      left = Matrix.dense(words(sizes[0] * sizes[1]), 0, sizes[0], sizes[1]);
      right = Matrix.dense(words(sizes[1] * sizes[2]), 0, sizes[1], sizes[2]);
      out = words(sizes[0] * sizes[2]);
    }

    long[] weights() {
      return right.words();
    }

    void multiply(RingKernel kernel) {
      kernel.addProduct(left, right, out, 0);
    }
  }

  /** One convolutional layer on square images. */
  @State(Scope.Thread)
  public static class Layer {
    @Param({"resnet-stem", "resnet-first", "resnet-last", "lenet-first", "lenet-last", "depthwise"})
    public String layer = "";

    private ConvGeometry geometry = square(1, 1, 1, 1, 1, 1, 1, 0);
    private long[] input = {};
    private long[] weight = {};
    private long[] output = {};

    @Setup
    public void fill() {
      geometry =
          switch (layer) {
            case "resnet-stem" -> square(1, 3, 64, 1, 224, 7, 2, 3);
            case "resnet-first" -> square(1, 64, 64, 1, 56, 3, 1, 1);
            case "resnet-last" -> square(1, 512, 512, 1, 7, 3, 1, 1);
            case "lenet-first" -> square(128, 1, 20, 1, 28, 5, 1, 0);
            case "lenet-last" -> square(128, 20, 50, 1, 12, 5, 1, 0);
            case "depthwise" -> square(1, 128, 128, 128, 56, 3, 1, 1);
            default -> throw new IllegalArgumentException("no layer is named " + layer);
          };
      int ins = geometry.inChannels() / geometry.groups();
      input = words(geometry.batch() * geometry.inChannels() * area(geometry.input()));
      weight = words(geometry.outChannels() * ins * area(geometry.kernel()));
      output = words(geometry.batch() * geometry.outChannels() * area(geometry.output()));
    }

    void convolve(RingKernel kernel) {
      kernel.addConvolution(geometry, input, weight, output);
    }

    private long multiplyAdds() {
      return (long) output.length * weight.length / geometry.outChannels();
    }
  }

  @Benchmark
  public void product(Matrices matrices, Work work) {
    matrices.multiply(RingKernels.best());
    work.multiplyAdds += (long) matrices.out.length * matrices.left.columns();
  }

  @Benchmark
  public void convolution(Layer layer, Work work) {
    layer.convolve(RingKernels.best());
    work.multiplyAdds += layer.multiplyAdds();
  }

  @Benchmark
  public void inputGradient(Layer layer, Work work) {
    RingKernels.best().addInputGradient(layer.geometry, layer.output, layer.weight, layer.input);
    work.multiplyAdds += layer.multiplyAdds();
  }

  @Benchmark
  public void weightGradient(Layer layer, Work work) {
    RingKernels.best().addWeightGradient(layer.geometry, layer.input, layer.output, layer.weight);
    work.multiplyAdds += layer.multiplyAdds();
  }

  private static ConvGeometry square(
      int batch, int ins, int outs, int groups, int side, int taps, int stride, int padding) {
    int positions = (side + 2 * padding - taps) / stride + 1;
    return new ConvGeometry(
        batch,
        ins,
        outs,
        groups,
        twice(side),
        twice(taps),
        twice(positions),
        twice(stride),
        twice(padding),
        twice(1));
  }

  private static int[] twice(int size) {
    return new int[] {size, size};
  }

  private static int area(int[] sizes) {
    return sizes[0] * sizes[1];
  }

  private static int[] sizes(String shape) {
    return Arrays.stream(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
  }

  private static long[] words(int count) {
    return new SplittableRandom(count).longs(count).toArray();
  }
}
