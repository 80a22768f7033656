package io.crypten4j.core.spi.words.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Bilinear.LowBits;
import io.crypten4j.core.spi.words.layout.Bilinear.Unknown;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LowBitKernelsTest {
  private static final Bilinear MATRICES = new Bilinear.MatrixProduct();

  private final SplittableRandom random = new SplittableRandom(11);

  /** The rows call for digits of four to seven bits. */
  @ParameterizedTest
  @CsvSource({"0, 3, 2", "1, 1, 1", "9, 515, 17", "70, 257, 33", "200, 193, 270", "1100, 230, 19"})
  void multipliesMatrices(int rows, int depth, int columns) {
    Layout left = Layout.dense(Shape.of(1, rows, depth)).expand(Shape.of(2, rows, depth));
    check(MATRICES, left, Layout.dense(Shape.of(2, columns, depth)).permute(new int[] {0, 2, 1}));
  }

  @ParameterizedTest
  @CsvSource({"3, 4, 6, 2, 9, 3, 2, 1", "9, 20, 50, 1, 12, 5, 1, 0", "1, 35, 18, 1, 19, 3, 1, 1"})
  void convolves(
      int batch, int ins, int outs, int groups, int side, int taps, int stride, int padding) {
    ConvGeometry g = KernelContract.square(batch, ins, outs, groups, side, taps, stride, padding);
    Layout input = Layout.dense(Shape.of(batch, ins, side, side));
    Layout weight = Layout.dense(Shape.of(outs, ins / groups, taps, taps));
    Layout output = Layout.dense(Shape.of(batch, outs, g.output()[0], g.output()[1]));
    check(new Bilinear.Convolution(g, Unknown.OUTPUT), input, weight);
    check(new Bilinear.Convolution(g, Unknown.INPUT), output, weight);
    check(new Bilinear.Convolution(g, Unknown.WEIGHT), input, output);
  }

  @Test
  void choosesTheLongerSideOfALargeProduct() {
    assertThat(cheaper(512, 512, 64)).isEqualTo(LowBits.LEFT);
    assertThat(cheaper(64, 512, 512)).isEqualTo(LowBits.RIGHT);
    assertThat(cheaper(8, 8, 8)).isEqualTo(LowBits.NEITHER);
    assertThat(cheaper(1, 4096, 4096)).isEqualTo(LowBits.NEITHER);
    assertThat(cheaper(0, 0, 0)).isEqualTo(LowBits.NEITHER);
  }

  private static LowBits cheaper(int rows, int depth, int columns) {
    return MATRICES.cheaperLowBits(Shape.of(rows, depth), Shape.of(depth, columns));
  }

  private void check(Bilinear product, Layout left, Layout right) {
    long[] a = random.longs(left.numel()).toArray();
    long[] b = random.longs(right.numel()).toArray();
    long[] expected =
        random.longs(product.resultShape(left.shape(), right.shape()).numel()).toArray();
    long[] actual = expected.clone();
    product.addTo(expected, new NaiveKernel(false), lowBits(a), left, b, right);
    product.addLowBitsTo(actual, a, left, b, right, true);
    assertThat(actual).isEqualTo(expected);
    product.addTo(expected, new NaiveKernel(false), a, left, lowBits(b), right);
    product.addLowBitsTo(actual, a, left, b, right, false);
    assertThat(actual).isEqualTo(expected);
  }

  private static long[] lowBits(long[] words) {
    return Arrays.stream(words).map(word -> word & 1).toArray();
  }
}
