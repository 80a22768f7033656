package io.crypten4j.core.spi.words.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.spi.words.kernels.products.Block;
import io.crypten4j.core.spi.words.kernels.products.BlockedKernel;
import io.crypten4j.core.spi.words.kernels.products.Tile;
import io.crypten4j.core.spi.words.kernels.products.TileRouter;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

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
      super(TileKind.PLAIN);
    }
  }

  @Nested
  class VectorWinograd extends VectorContract {
    VectorWinograd() {
      super(TileKind.WINOGRAD);
    }
  }

  @Nested
  class VectorLimbs extends VectorContract {
    VectorLimbs() {
      super(TileKind.LIMBS);
    }
  }

  /** Fails, and does not skip, without the vector module. */
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class VectorContract extends KernelContract {
    private final TileKind kind;
    private final RingKernel kernel;

    VectorContract(TileKind kind) {
      this.kind = kind;
      kernel = KernelChoice.named(kind.label);
    }

    @Override
    RingKernel kernel() {
      return kernel;
    }

    @Test
    void runsTheVectorTileInEveryOperation() {
      CountingTile tile = new CountingTile(kind.newTile(), new AtomicInteger());
      RingKernel counted = new BlockedKernel(kind.label, new TileRouter(() -> tile, 32, 1));
      Matrix matrix = Matrix.dense(new long[1024], 0, 32, 32);
      ConvGeometry dense = square(1, 32, 32, 1, 8, 1, 1, 0);
      ConvGeometry depthwise = square(1, 2, 2, 2, 32, 3, 1, 1);

      counted.addProduct(matrix, matrix, new long[1024], 0);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      counted.addConvolution(dense, new long[2048], new long[1024], new long[2048]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      counted.addInputGradient(dense, new long[2048], new long[1024], new long[2048]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      counted.addWeightGradient(dense, new long[2048], new long[2048], new long[1024]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
      counted.addConvolution(depthwise, new long[2048], new long[18], new long[2048]);
      assertThat(tile.calls().getAndSet(0)).isPositive();
    }

    /** Equal signs and the largest limbs drive every partial sum to its bound. */
    @Test
    void sumsTheLargestLimbsAtFullDepth() {
      RingKernel fullDepth = new BlockedKernel(kind.label, new TileRouter(kind::newTile, 1, 1));
      for (long limbs :
          new long[] {0x7FFF00007FFF0000L, 0x8000000080000000L, 0xFFFF0000FFFF0000L}) {
        long[] words = random.longs(9 * Block.MAX_DEPTH, 0, 1 << 16).map(x -> x | limbs).toArray();
        Matrix a = Matrix.dense(words, 0, 9, Block.MAX_DEPTH);
        long[] expected = new long[81];
        long[] actual = new long[81];
        reference().addProduct(a, a.transposed(), expected, 0);
        fullDepth.addProduct(a, a.transposed(), actual, 0);
        assertThat(actual).isEqualTo(expected);
      }
    }
  }

  record CountingTile(Tile inner, AtomicInteger calls) implements Tile {
    @Override
    public int width() {
      return inner.width();
    }

    @Override
    public void packRight(Block block, long[] right) {
      inner.packRight(block, right);
    }

    @Override
    public void addRows(Block block, int first, long[] left, long[] out) {
      calls.incrementAndGet();
      inner.addRows(block, first, left, out);
    }

    @Override
    public void addUnpacked(Block block, long[] left, long[] right, long[] out) {
      calls.incrementAndGet();
      inner.addUnpacked(block, left, right, out);
    }
  }

  @Test
  void bestMayMoveToVectorsOnX86() {
    assertThat(RingKernels.best()).hasToString(Platform.isX86() ? "auto" : "scalar");
    assertThat(RingKernels.best()).isSameAs(RingKernels.best());
  }

  @Test
  void choosesByWidthAndVendor() {
    assertThat(KernelChoice.forX86(8, () -> true, () -> true)).isEqualTo(TileKind.PLAIN);
    assertThat(KernelChoice.forX86(8, () -> false, () -> true)).isEqualTo(TileKind.WINOGRAD);
    assertThat(KernelChoice.forX86(4, () -> true, () -> true)).isEqualTo(TileKind.LIMBS);
    assertThat(KernelChoice.forX86(4, () -> true, () -> false)).isNull();
    assertThat(KernelChoice.forX86(2, () -> false, () -> true)).isNull();
  }

  @Test
  void knowsTheCoresThatHalveVectors() {
    String linux = "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 23\nmodel\t\t: ";
    assertThat(Platform.isFirstZen(linux + 1)).isTrue();
    assertThat(Platform.isFirstZen(linux + 49)).isFalse();
    assertThat(Platform.isFirstZen("AMD64 Family 23 Model 8 Stepping 2, AuthenticAMD")).isTrue();
    assertThat(Platform.isFirstZen("AMD64 Family 25 Model 1 Stepping 1, AuthenticAMD")).isFalse();
    assertThat(Platform.isFirstZen("")).isFalse();
  }

  @Test
  void refusesAnUnknownKernel() {
    assertThatThrownBy(() -> KernelChoice.named("fast"))
        .hasMessageStartingWith("crypten4j.kernel is 'fast'; expected auto, scalar");
  }
}
