package io.crypten4j.benchmarks.jmh;

import io.crypten4j.core.spi.words.kernels.Devices;
import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.ring.RingKernel;
import io.crypten4j.gpu.internal.RoutedKernel;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Products on all cores and on the first OpenCL device, transfers included. The device is made to
 * take every size, which shows where it starts to pay.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgsPrepend = {"--add-modules=jdk.incubator.vector", "-Xmx2g"})
@State(Scope.Thread)
public class DeviceBenchmark {
  @Param({"cpu", "opencl"})
  public String device = "";

  private RingKernel kernel = RingKernels.scalar();

  @Setup
  public void open() {
    RingKernel chosen = Devices.kernel(device);
    kernel = chosen instanceof RoutedKernel routed ? routed.device() : chosen;
  }

  @Benchmark
  public void product(RingKernelBenchmark.Matrices matrices) {
    matrices.multiply(kernel);
  }

  @Benchmark
  public void productWithResidentWeights(RingKernelBenchmark.Matrices matrices) {
    kernel.expectUnchanging(matrices.weights());
    matrices.multiply(kernel);
  }

  @Benchmark
  public void convolution(RingKernelBenchmark.Layer layer) {
    layer.convolve(kernel);
  }
}
