package io.crypten4j.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinarySharedTensorTest {
  private static final long[] EDGES = {Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE};
  private static final long[] A = words(1, i -> i / 5);
  private static final long[] B = words(2, i -> i % 5);

  private static long[] words(long seed, IntUnaryOperator edge) {
    Random random = new Random(seed);
    return IntStream.range(0, 100)
        .mapToLong(
            i -> i < 25 ? EDGES[edge.applyAsInt(i)] : random.nextLong() >> random.nextInt(64))
        .toArray();
  }

  private static BinarySharedTensor share(Session mpc, long... words) {
    return mpc.share(mpc.party(0), () -> PlainTensor.ofLongs(words)).toBinary();
  }

  private static void assertWords(BinarySharedTensor got, LongBinaryOperator expected) {
    assertThat(got.reveal().toLongs())
        .isEqualTo(
            IntStream.range(0, A.length)
                .mapToLong(i -> expected.applyAsLong(A[i], B[i]))
                .toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void everyOperationMatchesJavasLongs(int parties) {
    Runs.each(
        parties,
        mpc -> {
          BinarySharedTensor a = share(mpc, A);
          BinarySharedTensor b = share(mpc, B);
          PlainTensor plain = PlainTensor.ofLongs(B);
          assertThat(a.toArithmetic().reveal().toLongs()).isEqualTo(A);
          assertWords(a.xor(b), (x, y) -> x ^ y);
          assertWords(a.xor(plain), (x, y) -> x ^ y);
          assertWords(a.and(b), (x, y) -> x & y);
          assertWords(a.and(plain), (x, y) -> x & y);
          assertWords(a.or(b), (x, y) -> x | y);
          assertWords(a.or(plain), (x, y) -> x | y);
          assertWords(a.not(), (x, y) -> ~x);
          assertWords(a.shiftLeft(7), (x, y) -> x << 7);
          assertWords(a.shiftRight(63), (x, y) -> x >> 63);
          assertWords(a.shiftRightUnsigned(9), (x, y) -> x >>> 9);
          assertWords(a.add(b), Long::sum);
          assertWords(a.add(plain), Long::sum);
          assertWords(a.lt(b), (x, y) -> x < y ? 1 : 0);
          assertWords(a.le(b), (x, y) -> x <= y ? 1 : 0);
          assertWords(a.gt(a.constant(plain)), (x, y) -> x > y ? 1 : 0);
          assertWords(a.ge(b), (x, y) -> x >= y ? 1 : 0);
          assertWords(a.eq(b), (x, y) -> x == y ? 1 : 0);
          assertWords(a.ne(b), (x, y) -> x != y ? 1 : 0);
          assertWords(a.where(a.lt(b), b), Math::min);
          assertWords(a.where(b, b.not()), (x, y) -> y != 0 ? x : ~y);
          assertThat(a.sum().reveal().toLongs()).containsExactly(Arrays.stream(A).sum());
        });
  }

  @Test
  void slicesAreReadAndReplaced() {
    Runs.each(
        2,
        mpc -> {
          BinarySharedTensor x = share(mpc, 1, 2, 3, 4, 5, 6).reshape(Shape.of(2, 3));
          assertThat(x.slice(1, 0, 3, 2).reveal().toLongs()).containsExactly(1, 3, 4, 6);
          BinarySharedTensor column = share(mpc, -8, -9).reshape(Shape.of(2, 1));
          assertThat(x.sliceScatter(column, 1, -1, 3, 1).reveal().toLongs())
              .containsExactly(1, 2, -8, 4, 5, -9);
          assertThat(x.add(column).sum(1).reveal().toLongs()).containsExactly(-18, -12);
          assertThatThrownBy(() -> x.xor(x.reshape(Shape.of(3, 2))))
              .hasMessageContainingAll("xor", "[2, 3]", "[3, 2]");
        });
  }

  @Test
  void realsKeepTheirScaleThroughBothConversions() {
    Runs.each(
        3,
        mpc -> {
          BinarySharedTensor x = Runs.share(mpc, 1, -1.5, 20000001).toBinary();
          assertThat(x.shiftLeft(1).toArithmetic().reveal().toDoubles())
              .containsExactly(-3, 40000002);
        });
  }
}
