package io.crypten4j.core.spi.words.kernels;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds a kernel equal, to the bit, to the definitions. */
abstract class KernelContract {
  private static final long[] EXTREMES = {
    0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE, 0xFFFFFFFFL, 1L << 32, 1L << 31
  };

  SplittableRandom random;

  @BeforeEach
  void seed() {
    random = new SplittableRandom(7);
  }

  abstract RingKernel kernel();

  RingKernel reference() {
    return new NaiveKernel(false);
  }

  long word() {
    return random.nextInt(4) == 0 ? EXTREMES[random.nextInt(EXTREMES.length)] : random.nextLong();
  }

  @Test
  void multipliesAnySizesAndStrides() {
    for (int round = 0; round < 400; round++) {
      int depth = size();
      checkProduct(view(size(), depth), view(depth, size()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1",
    "1, 3001, 1",
    "1, 300, 700",
    "700, 300, 2",
    "300, 1, 300",
    "5, 256, 256",
    "5, 257, 257",
    "1030, 9, 1030",
    "2100, 70, 33",
    "131, 515, 67",
    "40, 300, 530"
  })
  void multipliesAcrossBlocksAndThreads(int rows, int depth, int columns) {
    checkProduct(view(rows, depth), view(depth, columns));
  }

  /** Each of two batch dimensions is broadcast on the left, on the right, on both, or not. */
  @Test
  void multipliesBatchesInEveryBroadcastForm() {
    for (int form = 0; form < 16; form++) {
      int depth = size();
      int rows = size();
      int columns = size();
      Layout left =
          Layout.dense(Shape.of(form % 2 == 0 ? 3 : 1, form / 2 % 2 == 0 ? 2 : 1, rows, depth))
              .expand(Shape.of(3, 2, rows, depth));
      Layout right =
          Layout.dense(Shape.of(form / 4 % 2 == 0 ? 3 : 1, form < 8 ? 2 : 1, columns, depth))
              .permute(new int[] {0, 1, 3, 2})
              .expand(Shape.of(3, 2, depth, columns));
      long[] a = words(6 * rows * depth);
      long[] b = words(6 * depth * columns);
      long[] expected = words(6 * rows * columns);
      long[] actual = expected.clone();
      for (int i = 0; i < 6; i++) {
        reference()
            .addProduct(
                Matrix.dense(left.read(a), i * rows * depth, rows, depth),
                Matrix.dense(right.read(b), i * depth * columns, depth, columns),
                expected,
                i * rows * columns);
      }
      new Bilinear.MatrixProduct().addTo(actual, kernel(), a, left, b, right);
      assertArrayEquals(expected, actual);
    }
  }

  @Test
  void convolvesAnyGeometry() {
    for (int round = 0; round < 300; round++) {
      int rank = random.nextInt(1, 5);
      int groups = random.nextInt(1, 4);
      int longest = new int[] {40, 12, 6, 3}[rank - 1];
      checkConvolution(
          new ConvGeometry(
              random.nextInt(4),
              groups * random.nextInt(6),
              groups * random.nextInt(10),
              groups,
              random.ints(rank, 0, longest + 2).toArray(),
              random.ints(rank, 1, 4).toArray(),
              random.ints(rank, round % 10 == 0 ? 0 : 1, longest).toArray(),
              random.ints(rank, 1, 4).toArray(),
              random.ints(rank, 0, round % 3 + 1).toArray(),
              random.ints(rank, 1, 3).toArray()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "16, 1, 20, 1, 28, 5, 1, 0",
    "5, 20, 50, 1, 12, 5, 1, 0",
    "1, 3, 16, 1, 45, 7, 2, 3",
    "1, 130, 75, 1, 7, 3, 1, 1",
    "2, 24, 48, 24, 20, 3, 1, 1",
    "3, 4, 4, 4, 29, 5, 1, 2",
    "3, 4, 4, 4, 41, 3, 2, 1",
    "3, 40, 40, 2, 16, 3, 1, 1",
    "70, 33, 17, 1, 3, 3, 1, 0",
    "2, 40, 30, 1, 14, 1, 2, 0",
    "1, 2, 5, 1, 20, 17, 1, 3"
  })
  void convolvesLayers(
      int batch, int ins, int outs, int groups, int side, int taps, int stride, int padding) {
    checkConvolution(square(batch, ins, outs, groups, side, taps, stride, padding));
  }

  @Test
  void servesSeveralCallersAtOnce() throws InterruptedException {
    Matrix a = view(170, 160);
    Matrix b = view(160, 300);
    long[] expected = new long[170 * 300];
    reference().addProduct(a, b, expected, 0);
    long[][] actual = new long[4][expected.length];
    Thread[] callers =
        IntStream.range(0, actual.length)
            .mapToObj(i -> new Thread(() -> kernel().addProduct(a, b, actual[i], 0)))
            .toArray(Thread[]::new);
    for (Thread caller : callers) {
      caller.start();
    }
    for (int i = 0; i < callers.length; i++) {
      callers[i].join();
      assertArrayEquals(expected, actual[i]);
    }
  }

  @Test
  void refusesSizesThatDoNotFit() {
    assertThatThrownBy(() -> kernel().addProduct(view(2, 3), view(4, 2), new long[4], 0))
        .hasMessageContaining("Matrix[2x3] by Matrix[4x2]");
    ConvGeometry geometry = square(1, 1, 1, 1, 3, 2, 1, 0);
    assertThatThrownBy(() -> kernel().addConvolution(geometry, words(9), words(3), words(4)))
        .hasMessageContaining("weight has 3 words; expected 4");
  }

  static ConvGeometry square(
      int batch, int ins, int outs, int groups, int side, int taps, int stride, int padding) {
    int positions = (side + 2 * padding - taps) / stride + 1;
    return new ConvGeometry(
        batch,
        ins,
        outs,
        groups,
        new int[] {side, side},
        new int[] {taps, taps},
        new int[] {positions, positions},
        new int[] {stride, stride},
        new int[] {padding, padding},
        new int[] {1, 1});
  }

  void checkProduct(Matrix a, Matrix b) {
    long[] expected = words(a.rows() * b.columns() + 5);
    long[] actual = expected.clone();
    reference().addProduct(a, b, expected, 3);
    kernel().addProduct(a, b, actual, 3);
    assertArrayEquals(expected, actual, a + " by " + b);
  }

  void checkConvolution(ConvGeometry g) {
    long[][] expected = {
      words(g.batch() * g.inChannels() * NaiveKernel.volume(g.input())),
      words(g.outChannels() * g.inChannels() / g.groups() * NaiveKernel.volume(g.kernel())),
      words(g.batch() * g.outChannels() * NaiveKernel.volume(g.output()))
    };
    long[] input = expected[0].clone();
    long[] weight = expected[1].clone();
    long[] output = expected[2].clone();
    long[][] actual = {input.clone(), weight.clone(), output.clone()};
    reference().addInputGradient(g, output, weight, expected[0]);
    reference().addWeightGradient(g, input, output, expected[1]);
    reference().addConvolution(g, input, weight, expected[2]);
    kernel().addInputGradient(g, output, weight, actual[0]);
    kernel().addWeightGradient(g, input, output, actual[1]);
    kernel().addConvolution(g, input, weight, actual[2]);
    assertArrayEquals(expected, actual);
  }

  private int size() {
    return random.nextInt(random.nextInt(4) == 0 ? 5 : 70);
  }

  /** A matrix that is dense, transposed, spaced out, reversed or broadcast. */
  Matrix view(int rows, int columns) {
    int[][] layouts = {
      {columns, 1}, {1, rows}, {2 * columns + 3, 2}, {-columns, -1}, {0, 1}, {1, 0}, {columns, 1}
    };
    int[] strides = layouts[random.nextInt(layouts.length)];
    int span =
        Math.max(0, (rows - 1) * Math.abs(strides[0]) + (columns - 1) * Math.abs(strides[1]));
    int offset = strides[0] < 0 || strides[1] < 0 ? span + 2 : 2;
    return new Matrix(words(span + 3), offset, rows, columns, strides[0], strides[1]);
  }

  private long[] words(int count) {
    return LongStream.generate(this::word).limit(count).toArray();
  }
}
