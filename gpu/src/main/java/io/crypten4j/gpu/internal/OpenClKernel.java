package io.crypten4j.gpu.internal;

import static io.crypten4j.core.spi.words.ring.Counts.ceilDiv;
import static org.lwjgl.opencl.CL10.clSetKernelArg;
import static org.lwjgl.opencl.CL10.clSetKernelArg1i;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;

import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.kernels.products.IndexedProduct;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** Runs every product on an OpenCL device, one at a time. */
public final class OpenClKernel implements RingKernel {
  /** Each work item holds EACH x EACH sums, and a tile takes STEP terms at a time. */
  private static final int EACH = 4;

  private static final int STEP = 16;
  private static final int LARGEST_SIDE = 16;

  /** A part of the depth is at least this long, since each pays for atomic additions. */
  private static final int LEAST_SPAN = 128;

  private static final int GROUPS_PER_UNIT = 4;

  private final Hardware hardware;
  private final CommandQueue queue;
  private final int side;
  private final long kernel;
  private final Residents residents;
  private final Scratch left;
  private final Scratch right;
  private final Scratch sums;
  private final Scratch tables;
  private long products;
  private long wordsSent;

  private OpenClKernel(Hardware hardware, CommandQueue queue) {
    this.hardware = hardware;
    this.queue = queue;
    int fitting = sideWithin(hardware.largestGroup());
    long compiled = compile(queue, fitting);
    // A kernel's own limit is known only once it is built, and changes with its size.
    while (fitting > sideWithin(queue.largestGroup(compiled))) {
      queue.discard(compiled);
      fitting /= 2;
      compiled = compile(queue, fitting);
    }
    this.side = fitting;
    this.kernel = compiled;
    // Two parties and a dealer may share one card.
    this.residents = new Residents(queue, hardware.memoryBytes() / 4);
    this.left = new Scratch(queue);
    this.right = new Scratch(queue);
    this.sums = new Scratch(queue);
    this.tables = new Scratch(queue);
  }

  static OpenClKernel open(Hardware hardware, CommandQueue queue) {
    OpenClKernel opened = new OpenClKernel(hardware, queue);
    opened.requireExact();
    return opened;
  }

  /** The side of the largest square work group of at most so many items. */
  private static int sideWithin(long items) {
    int side = LARGEST_SIDE;
    while (side > 1 && (long) side * side > items) {
      side /= 2;
    }
    return side;
  }

  private static long compile(CommandQueue queue, int side) {
    String options = "-DSIDE=%s -DEACH=%s -DSTEP=%s".formatted(side, EACH, STEP);
    return queue.compile(source(), options, "product");
  }

  private static String source() {
    try (InputStream in =
        Objects.requireNonNull(OpenClKernel.class.getResourceAsStream("product.cl"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the OpenCL program", e);
    }
  }

  /** Wrong shares look like right ones, so a faulty driver must be found before any is made. */
  private void requireExact() {
    for (int depth : new int[] {19, 4 * LEAST_SPAN + 3}) {
      Matrix a = Matrix.dense(new SplittableRandom(depth).longs(7L * depth).toArray(), 0, 7, depth);
      long[] expected = new long[49];
      long[] actual = new long[49];
      RingKernels.scalar().addProduct(a, a.transposed(), expected, 0);
      addProduct(a, a.transposed(), actual, 0);
      if (!Arrays.equals(expected, actual)) {
        throw new IllegalArgumentException(
            "the device "
                + hardware.name()
                + " gets a test product wrong; use another, or the cpu");
      }
    }
  }

  @Override
  public void addProduct(Matrix a, Matrix b, long[] out, int offset) {
    add(
        IndexedProduct.ofMatrices(
            a, new int[] {a.offset()}, b, new int[] {b.offset()}, out, offset));
  }

  @Override
  public void addProducts(Matrix a, int[] aOffsets, Matrix b, int[] bOffsets, long[] out) {
    add(IndexedProduct.ofMatrices(a, aOffsets, b, bOffsets, out, 0));
  }

  @Override
  public void addConvolution(ConvGeometry geometry, long[] input, long[] weight, long[] output) {
    add(IndexedProduct.ofConvolution(geometry, input, weight, output));
  }

  @Override
  public void addInputGradient(ConvGeometry geometry, long[] output, long[] weight, long[] input) {
    IndexedProduct.addInputGradient(geometry, output, weight, input, this::add);
  }

  @Override
  public void addWeightGradient(ConvGeometry geometry, long[] input, long[] output, long[] weight) {
    add(IndexedProduct.ofWeightGradient(geometry, input, output, weight));
  }

  @Override
  public synchronized void expectUnchanging(long[] words) {
    residents.announce(words);
  }

  private synchronized void add(IndexedProduct product) {
    try {
      run(product);
    } catch (DeviceFullException e) {
      // Drivers allocate at a buffer's first use, so any of these may be the one without memory.
      List.of(left, right, sums, tables).forEach(Scratch::release);
      residents.evictAll();
      throw e;
    }
  }

  private void run(IndexedProduct product) {
    int depth = product.depth();
    int tile = side * EACH;
    long tiles =
        (long) product.groups() * ceilDiv(product.rows(), tile) * ceilDiv(product.columns(), tile);
    if (tiles == 0 || depth == 0) {
      return;
    }
    int wanted = (int) Math.max(1, (long) GROUPS_PER_UNIT * hardware.computeUnits() / tiles);
    int span = Math.max(LEAST_SPAN, ceilDiv(ceilDiv(depth, wanted), STEP) * STEP);
    int parts = ceilDiv(depth, span);
    Stretch a = send(0, Stretch.tightly(product.a()), left);
    Stretch b = send(1, Stretch.tightly(product.b()), right);
    Stretch out = Stretch.tightly(product.out());
    long result = sums.holding((long) out.count() * Long.BYTES);
    queue.clear(result, out.count());
    argument(clSetKernelArg1p(kernel, 2, result));
    sendTables(List.of(a, b, out));
    int[] sizes = {
      product.rows(), depth, product.columns(), span, product.overlapping() || parts > 1 ? 1 : 0
    };
    for (int i = 0; i < sizes.length; i++) {
      argument(clSetKernelArg1i(kernel, 7 + i, sizes[i]));
    }
    queue.run(kernel, tiles * parts, side * side);
    queue.addTo(product.out().words(), out.from(), out.count(), result);
    products++;
  }

  private Stretch send(int position, Stretch operand, Scratch scratch) {
    long[] words = operand.matrix().words();
    if (residents.keeps(words)) {
      argument(clSetKernelArg1p(kernel, position, residents.buffer(words)));
      return operand.whole();
    }
    long buffer = scratch.holding((long) operand.count() * Long.BYTES);
    queue.write(buffer, words, operand.from(), operand.count());
    wordsSent += operand.count();
    argument(clSetKernelArg1p(kernel, position, buffer));
    return operand;
  }

  private void sendTables(List<Stretch> matrices) {
    IntBuffer all = IntBuffer.allocate(matrices.stream().mapToInt(Stretch::tableLength).sum());
    for (int i = 0; i < matrices.size(); i++) {
      argument(clSetKernelArg(kernel, 4 + i, matrices.get(i).appendTables(all)));
    }
    long buffer = tables.holding((long) all.capacity() * Integer.BYTES);
    queue.write(buffer, all.array());
    argument(clSetKernelArg1p(kernel, 3, buffer));
  }

  private void argument(int status) {
    hardware.check(status, "take an argument");
  }

  /** Whether an operand need not be sent. */
  synchronized boolean keeps(long[] words) {
    return residents.keeps(words);
  }

  /** Whether the device has room for a buffer of so many words beside the others. */
  boolean fits(double words) {
    return words * Long.BYTES
        <= (double) Math.min(hardware.largestBufferBytes(), hardware.memoryBytes() / 8);
  }

  /** What it has done so far. */
  public record Usage(long products, long wordsSentForOneUse) {}

  public synchronized Usage usage() {
    return new Usage(products, wordsSent);
  }

  @Override
  public String toString() {
    return hardware.name();
  }
}
