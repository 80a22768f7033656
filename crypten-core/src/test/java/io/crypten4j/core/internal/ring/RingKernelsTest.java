package io.crypten4j.core.internal.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class RingKernelsTest {
  @Nested
  class Scalar extends KernelContract {
    @Override
    RingKernel kernel() {
      return RingKernels.scalar();
    }
  }

  @Nested
  class VectorPlain extends VectorContract {
    VectorPlain() {
      super(KernelChoice.PLAIN);
    }
  }

  @Nested
  class VectorWinograd extends VectorContract {
    VectorWinograd() {
      super(KernelChoice.WINOGRAD);
    }
  }

  /** Fails, and does not skip, without the vector module. */
  abstract static class VectorContract extends KernelContract {
    private final String name;

    VectorContract(String name) {
      this.name = name;
    }

    @Override
    RingKernel kernel() {
      return KernelChoice.named(name);
    }

    @Test
    void runsTheVectorTileInEveryOperation() {
      CountingTile tile = new CountingTile(KernelChoice.tile(name), new AtomicInteger());
      assertThat(tile.inner().getClass().getSimpleName())
          .isEqualToIgnoringCase(name.replace("-", "") + "Tile");
      RingKernel kernel = KernelChoice.of(name, new TiledMultiplier(tile));
      Matrix matrix = Matrix.dense(new long[1024], 0, 32, 32);
      ConvGeometry geometry = square(1, 8, 8, 1, 8, 3, 1, 1);

      kernel.addProduct(matrix, matrix, new long[1024], 0);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      kernel.addConvolution(geometry, new long[512], new long[576], new long[512]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      kernel.addInputGradient(geometry, new long[512], new long[576], new long[512]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      kernel.addWeightGradient(geometry, new long[512], new long[512], new long[576]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
    }
  }

  record CountingTile(Tile inner, AtomicInteger calls) implements Tile {
    @Override
    public int lanes() {
      return inner.lanes();
    }

    @Override
    public void multiply(long[] left, long[] right, int panels, int depth, long[] sums) {
      calls.incrementAndGet();
      inner.multiply(left, right, panels, depth, sums);
    }
  }

  @Test
  void bestIsAVectorKernelWhereTheCpuHasWideVectors() {
    int lanes = KernelChoice.tile(KernelChoice.WINOGRAD).lanes();
    boolean wide = lanes >= 4 && isX86();
    assertThat(RingKernels.best().toString()).startsWith(wide ? "vector" : "scalar");
    assertThat(RingKernels.best()).isSameAs(RingKernels.best());
  }

  private static boolean isX86() {
    return System.getProperty("os.arch").matches("amd64|x86_64");
  }

  @Test
  void choosesByArchitectureWidthAndVendor() {
    assertThat(KernelChoice.suiting("amd64", 8, true)).isEqualTo(KernelChoice.PLAIN);
    assertThat(KernelChoice.suiting("amd64", 8, false)).isEqualTo(KernelChoice.WINOGRAD);
    assertThat(KernelChoice.suiting("x86_64", 4, true)).isEqualTo(KernelChoice.WINOGRAD);
    assertThat(KernelChoice.suiting("amd64", 2, false)).isEqualTo(KernelChoice.SCALAR);
    assertThat(KernelChoice.suiting("aarch64", 4, false)).isEqualTo(KernelChoice.SCALAR);
  }

  @Test
  void refusesAnUnknownKernel() {
    assertThatThrownBy(() -> KernelChoice.named("fast"))
        .hasMessageStartingWith("crypten4j.kernel is 'fast'; expected auto, scalar");
  }
}
