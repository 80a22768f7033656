package io.crypten4j.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainFormatsTest {
  private static final List<PlainTensor> SAMPLES =
      List.of(
          PlainTensor.scalar(-0.0),
          PlainTensor.of(Double.longBitsToDouble(0x7FF8000000000123L), Double.MIN_VALUE),
          PlainTensor.ofLongs(Long.MIN_VALUE, Long.MAX_VALUE),
          PlainTensor.of(new Random(1).longs(20_001).toArray(), Shape.of(3, 6667)),
          PlainTensor.of(new long[0], Shape.of(2, 0, 3)),
          PlainTensor.ofArray(new boolean[][] {{true, false}, {false, false}}));

  /**
   * NumPy wrote the file: each type as little-endian rows and big-endian columns, in versions 1 to
   * 3.
   */
  @Test
  void readsEveryTypeThatNumPyWrites() throws IOException {
    Shape shape = Shape.of(2, 1, 3);
    List<PlainTensor> expected = new ArrayList<>();
    expected.add(PlainTensor.of(new boolean[] {false, true, true, false, false, true}, shape));
    for (long max : new long[] {127, 32767, Integer.MAX_VALUE, Long.MAX_VALUE}) {
      expected.add(PlainTensor.of(new long[] {-max - 1, max, -1, 0, 1, 2}, shape));
    }
    for (long max : new long[] {255, 65535, 0xFFFFFFFFL, Long.MAX_VALUE}) {
      expected.add(PlainTensor.of(new long[] {max, 128, 3, 0, 1, 2}, shape));
    }
    double[] reals = {-1.5, 65504, 0x1p-24, -0.0, Double.POSITIVE_INFINITY, Double.NaN};
    expected.addAll(Collections.nCopies(3, PlainTensor.of(reals, shape)));
    try (InputStream in = getClass().getResourceAsStream("all-types.npy")) {
      for (PlainTensor tensor : expected) {
        assertThat(Npy.read(in)).isEqualTo(tensor);
        assertThat(Npy.read(in)).isEqualTo(tensor);
      }
      assertThat(in.read()).isEqualTo(-1);
    }
  }

  @Test
  void roundTripsToTheBit(@TempDir Path folder) {
    Path file = folder.resolve("x.npy");
    for (PlainTensor tensor : SAMPLES) {
      Npy.write(tensor, file);
      assertThat(Npy.read(file)).isEqualTo(tensor);
      assertThat(TensorMessages.fromBytes(TensorMessages.toBytes(tensor))).isEqualTo(tensor);
    }
    assertThat(folder.toFile().list()).containsExactly("x.npy");
  }

  @Test
  void writesNumPysHeader() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Npy.write(PlainTensor.ofLongs(7), out);
    assertThat(out.toString(StandardCharsets.ISO_8859_1))
        .hasSize(136)
        .startsWith("\223NUMPY\1\0v\0{'descr': '<i8', 'fortran_order': False, 'shape': (1,), } ")
        .endsWith(" \n\7\0\0\0\0\0\0\0");
  }

  @Test
  void refusesBadNumPyFiles() {
    assertRefused("'<c16'", "(1,)", "complex numbers");
    assertRefused("'|O'", "(1,)", "Python objects");
    assertRefused("[('a', '<i4')]", "(1,)", "records");
    assertRefused("'<u8'", "(1,)", "uint64 out of range at index [0]");
    assertRefused("'<f8'", "(2000000000,)", "cut short");
    assertRefused("'<f8'", "(70000, 70000)", "too large shape");
    assertRefused("'<f8'", "(-1,)", "damaged");
  }

  private static void assertRefused(String type, String shape, String message) {
    String header = "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}\n";
    byte[] bytes =
        ("\223NUMPY\1\0" + (char) header.length() + "\0" + header + "\377".repeat(8))
            .getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Npy.read(new ByteArrayInputStream(bytes)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesEveryCutMessage() {
    byte[] bytes = TensorMessages.toBytes(PlainTensor.of(1, 2));
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> TensorMessages.fromBytes(cut))
          .hasMessageStartingWith("the tensor message");
    }
  }

  @Test
  void copiesNestedArrays() {
    assertThat(PlainTensor.ofArray(new float[][][] {{{1, 2}}, {{3, 4}}}))
        .isEqualTo(PlainTensor.of(new double[] {1, 2, 3, 4}, Shape.of(2, 1, 2)));
    assertThat(PlainTensor.ofArray(new byte[] {-1, 2})).isEqualTo(PlainTensor.ofLongs(-1, 2));
    assertThat(PlainTensor.ofArray(new int[2][0][]).shape()).isEqualTo(Shape.of(2, 0, 0));
    assertThatThrownBy(() -> PlainTensor.ofArray(new int[][] {{1}, {2, 3}}))
        .hasMessageContaining("[1] has length 2; expected 1");
    assertThatThrownBy(() -> PlainTensor.ofArray(new int[1][])).hasMessageContaining("[0] is null");
    assertThatThrownBy(() -> PlainTensor.ofArray(new Double[1])).hasMessageContaining("primitives");
  }
}
