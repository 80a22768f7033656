package io.crypten4j.core.spi.words.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.spi.words.kernels.products.FastKernel;
import io.crypten4j.core.spi.words.kernels.products.Multiplier;
import io.crypten4j.core.spi.words.kernels.products.Product;
import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.kernels.products.TileRouter;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the fast algorithms to the contract, with multiplications so dear that they always run. */
class FastAlgorithmsTest extends KernelContract {
  private static final DoubleUnaryOperator DEAR = side -> 1e9;

  private RingKernel kernel = priced(Router.SCALAR, DEAR);

  @Override
  RingKernel kernel() {
    return kernel;
  }

  private static RingKernel priced(Router router, DoubleUnaryOperator costBySide) {
    return new FastKernel(
        "priced",
        new Router() {
          @Override
          public Multiplier route(Product product) {
            return router.route(product);
          }

          @Override
          public double multiplyAddCost(double shortestSide) {
            return costBySide.applyAsDouble(shortestSide);
          }
        });
  }

  @Test
  void filtersAnyPlanes() {
    for (int round = 0; round < 150; round++) {
      int groups = random.nextInt(1, 4);
      int taps = round % 2 == 0 ? 3 : 5;
      checkConvolution(
          new ConvGeometry(
              random.nextInt(4),
              groups * random.nextInt(5),
              groups * random.nextInt(6),
              groups,
              random.ints(2, 0, 16).toArray(),
              new int[] {taps, taps},
              random.ints(2, 1, 14).toArray(),
              new int[] {1, 1},
              random.ints(2, 0, 4).toArray(),
              new int[] {1, 1}));
    }
  }

  /** The inputs, the outputs and the tiles each take several pieces, alone and together. */
  @ParameterizedTest
  @CsvSource({
    "1, 173, 3, 3, 3",
    "1, 3, 173, 3, 3",
    "5, 3, 2, 20, 3",
    "3, 2, 79, 24, 5",
    "1, 79, 80, 4, 5"
  })
  void filtersInPieces(int batch, int ins, int outs, int side, int taps) {
    checkConvolution(square(batch, ins, outs, 1, side, taps, 1, taps / 2));
  }

  @ParameterizedTest
  @CsvSource({"603, 9, 598", "7, 601, 599", "595, 602, 5", "3, 530, 3"})
  void halvesInPieces(int rows, int depth, int columns) {
    checkProduct(view(rows, depth), view(depth, columns));
  }

  @ParameterizedTest
  @EnumSource
  void runOnEveryTile(TileKind kind) {
    kernel = priced(new TileRouter(kind::newTile, 1, 1), DEAR);
    checkProduct(view(87, 94), view(94, 89));
    checkConvolution(square(2, 21, 19, 1, 11, 3, 1, 1));
    checkConvolution(square(6, 21, 19, 1, 8, 5, 1, 2));
  }

  @Test
  void savesMultiplicationsOnlyWhereThatPays() {
    assertThat(share(512, 512, 512)).isEqualTo(49.0 / 64);
    assertThat(share(64, 64, 64)).isOne();
    assertThat(share(square(1, 64, 64, 1, 27, 3, 1, 1))).isEqualTo(36.0 / 81);
    assertThat(share(square(32, 20, 50, 1, 12, 5, 1, 0))).isEqualTo(169.0 / 400);
    assertThat(share(square(1, 128, 128, 1, 7, 3, 1, 1))).isOne();
    assertThat(share(square(4, 1, 20, 1, 28, 5, 1, 0))).isOne();
  }

  private static double share(int rows, int depth, int columns) {
    Matrix a = Matrix.dense(new long[rows * depth], 0, rows, depth);
    Matrix b = Matrix.dense(new long[depth * columns], 0, depth, columns);
    return work(kernel -> kernel.addProduct(a, b, new long[rows * columns], 0))
        / ((double) rows * depth * columns);
  }

  private static double share(ConvGeometry g) {
    long[] input = new long[g.batch() * g.inChannels() * NaiveKernel.volume(g.input())];
    long[] weight = new long[g.outChannels() * g.inChannels() * NaiveKernel.volume(g.kernel())];
    long[] output = new long[g.batch() * g.outChannels() * NaiveKernel.volume(g.output())];
    return work(kernel -> kernel.addConvolution(g, input, weight, output))
        / ((double) output.length * weight.length / g.outChannels());
  }

  /** Counts the multiply-adds at the usual price, without doing them. */
  private static double work(Consumer<RingKernel> use) {
    DoubleAdder work = new DoubleAdder();
    Router counting =
        product -> {
          work.add(product.work());
          return (block, left, right, out) -> {};
        };
    use.accept(new FastKernel("counting", counting));
    return work.sum();
  }
}
