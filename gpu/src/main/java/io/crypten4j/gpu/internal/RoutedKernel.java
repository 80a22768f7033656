package io.crypten4j.gpu.internal;

import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Sends a product to the device if that pays for its transfers and the device has memory for it,
 * and to the CPU otherwise. The constants are where {@code DeviceBenchmark} found an NVIDIA H200
 * and 16 Xeon cores equally fast.
 */
public final class RoutedKernel implements RingKernel {
  /** The multiply-adds that the CPU does while the device starts a product. */
  private static final double WORK_PER_CALL = 5e5;

  /** The same while one word goes to the device or comes back. */
  private static final double WORK_PER_WORD = 32;

  private final OpenClKernel device;
  private final RingKernel cpu;
  private final AtomicBoolean warned = new AtomicBoolean();

  RoutedKernel(OpenClKernel device, RingKernel cpu) {
    this.device = device;
    this.cpu = cpu;
  }

  public OpenClKernel device() {
    return device;
  }

  @Override
  public void addProduct(Matrix a, Matrix b, long[] out, int offset) {
    run(choose(a, b, 1), kernel -> kernel.addProduct(a, b, out, offset));
  }

  @Override
  public void addProducts(Matrix a, int[] aOffsets, Matrix b, int[] bOffsets, long[] out) {
    run(choose(a, b, aOffsets.length), kernel -> kernel.addProducts(a, aOffsets, b, bOffsets, out));
  }

  @Override
  public void addConvolution(ConvGeometry geometry, long[] input, long[] weight, long[] output) {
    run(
        choose(work(geometry, weight, output), input, weight, output.length),
        kernel -> kernel.addConvolution(geometry, input, weight, output));
  }

  @Override
  public void addInputGradient(ConvGeometry geometry, long[] output, long[] weight, long[] input) {
    run(
        choose(work(geometry, weight, output), output, weight, input.length),
        kernel -> kernel.addInputGradient(geometry, output, weight, input));
  }

  @Override
  public void addWeightGradient(ConvGeometry geometry, long[] input, long[] output, long[] weight) {
    run(
        choose(work(geometry, weight, output), input, output, weight.length),
        kernel -> kernel.addWeightGradient(geometry, input, output, weight));
  }

  @Override
  public void expectUnchanging(long[] words) {
    device.expectUnchanging(words);
  }

  private void run(RingKernel chosen, Consumer<RingKernel> product) {
    try {
      product.accept(chosen);
    } catch (DeviceFullException e) {
      if (!warned.getAndSet(true)) {
        LoggerFactory.getLogger(OpenClDevices.class)
            .warn("Products that find no room run on the CPU: {}", e.getMessage());
      }
      product.accept(cpu);
    }
  }

  private static double work(ConvGeometry geometry, long[] weight, long[] output) {
    return (double) output.length * weight.length / Math.max(1, geometry.outChannels());
  }

  private RingKernel choose(Matrix a, Matrix b, int batch) {
    double results = (double) batch * a.rows() * b.columns();
    return choose(results * a.columns(), a.words(), b.words(), results);
  }

  private RingKernel choose(double work, long[] a, long[] b, double results) {
    if (work < WORK_PER_CALL || !device.fits(Math.max(results, Math.max(a.length, b.length)))) {
      return cpu;
    }
    double moved = results + (device.keeps(a) ? 0 : a.length) + (device.keeps(b) ? 0 : b.length);
    return work >= WORK_PER_CALL + WORK_PER_WORD * moved ? device : cpu;
  }
}
