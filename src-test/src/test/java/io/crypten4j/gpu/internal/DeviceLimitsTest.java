package io.crypten4j.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.lwjgl.opencl.CL10.CL_INVALID_VALUE;
import static org.lwjgl.opencl.CL10.CL_INVALID_WORK_GROUP_SIZE;
import static org.lwjgl.opencl.CL10.CL_MEM_OBJECT_ALLOCATION_FAILURE;
import static org.lwjgl.opencl.CL10.CL_OUT_OF_RESOURCES;
import static org.lwjgl.opencl.CL10.CL_SUCCESS;

import io.crypten4j.core.spi.words.kernels.RingKernels;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the first OpenCL device the limits of a small or busy card. */
class DeviceLimitsTest {
  private static final Matrix SQUARE =
      Matrix.dense(new SplittableRandom(2).longs(160 * 160).toArray(), 0, 160, 160);

  private Hardware hardware;
  private LimitedQueue queue;

  /** Reports errors as a driver does. */
  private static final class LimitedQueue extends CommandQueue {
    private final Hardware hardware;
    final Set<Long> buffers = new HashSet<>();
    long largestGroup = Long.MAX_VALUE;
    int lastGroup;
    int allocation = CL_SUCCESS;
    int start = CL_SUCCESS;
    int firstUnreadableWord = Integer.MAX_VALUE;
    int refusals;

    LimitedQueue(Hardware hardware) {
      super(hardware);
      this.hardware = hardware;
    }

    private void answer(int status) {
      refusals += status == CL_SUCCESS ? 0 : 1;
      hardware.check(status, "do as it is told");
    }

    @Override
    long largestGroup(long kernel) {
      return Math.min(largestGroup, super.largestGroup(kernel));
    }

    @Override
    long allocate(long bytes) {
      answer(allocation);
      long buffer = super.allocate(bytes);
      buffers.add(buffer);
      return buffer;
    }

    @Override
    void release(long buffer) {
      assertThat(buffers.remove(buffer)).isTrue();
      super.release(buffer);
    }

    @Override
    void run(long kernel, long groups, int itemsInGroup) {
      answer(itemsInGroup > largestGroup ? CL_INVALID_WORK_GROUP_SIZE : start);
      lastGroup = itemsInGroup;
      super.run(kernel, groups, itemsInGroup);
    }

    @Override
    void read(long buffer, int firstWord) {
      answer(firstWord >= firstUnreadableWord ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
      super.read(buffer, firstWord);
    }
  }

  @BeforeEach
  void findDevice() {
    List<Hardware> all = OpenClDevices.hardware();
    assumeFalse(all.isEmpty(), "there is no OpenCL device");
    hardware = all.get(0);
    queue = Signals.preserved(() -> new LimitedQueue(hardware));
  }

  private RingKernel open() {
    return OpenClDevices.open(hardware, device -> queue);
  }

  private static void square(RingKernel kernel, long[] out) {
    kernel.addProduct(SQUARE, SQUARE, out, 0);
  }

  private static void check(RingKernel kernel, int results, BiConsumer<RingKernel, long[]> add) {
    long[] expected = words(results);
    long[] actual = words(results);
    add.accept(RingKernels.scalar(), expected);
    add.accept(kernel, actual);
    assertArrayEquals(expected, actual);
  }

  private static void checkSquare(RingKernel kernel) {
    check(kernel, 160 * 160, DeviceLimitsTest::square);
  }

  private static long[] words(int count) {
    return new SplittableRandom(count).longs(count).toArray();
  }

  @Test
  void keepsToTheKernelsOwnLimitOnWorkGroups() {
    queue.largestGroup = 63;
    RoutedKernel kernel = (RoutedKernel) open();
    long before = kernel.device().usage().products();
    checkSquare(kernel);
    assertThat(kernel.device().usage().products()).isEqualTo(before + 1);
    assertThat(queue.lastGroup).isEqualTo(16);
  }

  /** Some drivers notice only when a buffer is used. */
  @ParameterizedTest
  @ValueSource(strings = {"allocating", "starting", "reading"})
  void aFullDeviceLeavesTheProductToTheCpuAndIsUsedAgainLater(String when) {
    RoutedKernel kernel = (RoutedKernel) open();
    kernel.expectUnchanging(SQUARE.words());
    kernel.expectUnchanging(SQUARE.words());
    long before = kernel.device().usage().products();
    switch (when) {
      case "allocating" -> queue.allocation = CL_MEM_OBJECT_ALLOCATION_FAILURE;
      case "starting" -> queue.start = CL_MEM_OBJECT_ALLOCATION_FAILURE;
      default -> queue.firstUnreadableWord = 0;
    }
    checkSquare(kernel);
    assertThat(queue.refusals).isOne();
    assertThat(queue.buffers).isEmpty();

    queue.allocation = CL_SUCCESS;
    queue.start = CL_SUCCESS;
    queue.firstUnreadableWord = Integer.MAX_VALUE;
    checkSquare(kernel);
    assertThat(kernel.device().usage().products()).isEqualTo(before + 1);
  }

  @Test
  void everyOperationFallsBack() {
    RingKernel kernel = open();
    queue.start = CL_OUT_OF_RESOURCES;
    int[] side = {16, 16};
    int[] ones = {1, 1};
    ConvGeometry g = new ConvGeometry(1, 32, 32, 1, side, new int[] {3, 3}, side, ones, ones, ones);
    long[] image = words(32 * 256);
    long[] weight = words(32 * 32 * 9);
    int[] offsets = {0, 0};
    check(kernel, image.length, (k, out) -> k.addConvolution(g, image, weight, out));
    check(kernel, image.length, (k, out) -> k.addInputGradient(g, image, weight, out));
    check(kernel, weight.length, (k, out) -> k.addWeightGradient(g, image, image, out));
    check(kernel, 2 * 160 * 160, (k, out) -> k.addProducts(SQUARE, offsets, SQUARE, offsets, out));
    assertThat(queue.refusals).isEqualTo(4);
  }

  @Test
  void aDeviceThatIsFullFromTheStartLeavesAllToTheCpu() {
    queue.allocation = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    assertThat(open()).isSameAs(RingKernels.best());
  }

  @Test
  void aHalfAddedResultIsAnErrorAndNotRepeated() {
    RingKernel kernel = open();
    queue.firstUnreadableWord = 1;
    Matrix tall = Matrix.dense(words(800 * 48), 0, 800, 48);
    assertThatThrownBy(() -> kernel.addProduct(tall, tall.transposed(), new long[800 * 800], 0))
        .hasMessageContaining("OpenCL error " + CL_OUT_OF_RESOURCES);
  }

  @Test
  void otherFailuresAreNotHidden() {
    RingKernel kernel = open();
    queue.start = CL_INVALID_VALUE;
    assertThatThrownBy(() -> checkSquare(kernel))
        .hasMessageContaining("OpenCL error " + CL_INVALID_VALUE);
  }
}
