package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.RowOrder;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowOrderTest {
  static List<Setup> setups() {
    return Setup.all().stream()
        .filter(setup -> setup.parties() <= 3 && setup.transport() != Setup.Transport.TLS)
        .toList();
  }

  private static void assertSame(Tensor actual, Tensor expected) {
    assertThat(actual.dtype()).isEqualTo(expected.dtype());
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.reveal().toDoubles()).containsExactly(expected.reveal().toDoubles());
  }

  @ParameterizedTest
  @MethodSource("setups")
  void rowsMoveAsByIndexSelect(Setup setup) {
    setup.run(
        mpc -> {
          Tensor order = Tensor.ofLongs(3, 0, 4, 2, 1);
          Tensor x = Tensor.arange(10).reshape(5, 2).sub(4).mul(0.75);
          RowOrder hidden = RowOrder.of(secret(mpc, order));
          for (Tensor plain : List.of(x, x.to(DType.INT), x.gt(0))) {
            Tensor expected = plain.indexSelect(0, order);
            assertSame(plain.permuteRows(order), expected);
            assertSame(hidden.apply(plain), expected);
            assertSame(hidden.apply(secret(mpc, plain)), expected);
            assertSame(hidden.undo(secret(mpc, expected)), plain);
          }
          return true;
        });
  }

  @Test
  void emptyTensorsSingleRowsAndMasksMove() {
    run(
        mpc -> {
          assertSame(secret(mpc, 7).permuteRows(secretLongs(mpc, 0)), Tensor.of(7));
          assertSame(Tensor.zeros(0, 2).permuteRows(secretLongs(mpc)), Tensor.zeros(0, 2));
          assertSame(Tensor.zeros(2, 0).permuteRows(secretLongs(mpc, 1, 0)), Tensor.zeros(2, 0));
          Tensor masked = secret(mpc, 1, 2).add(Tensor.of(0, Double.NEGATIVE_INFINITY));
          assertSame(
              masked.permuteRows(secretLongs(mpc, 1, 0)), Tensor.of(Double.NEGATIVE_INFINITY, 1));
        });
  }

  @Test
  void anOrderThatIsNoPermutationIsRefusedUnopened() {
    run(
        mpc -> {
          for (long[] bad : new long[][] {{0, 0, 3, 3}, {1, 2, 3, 4}, {-1, 2, 2, 3}}) {
            for (Tensor order : List.of(Tensor.ofLongs(bad), secretLongs(mpc, bad))) {
              assertThatThrownBy(() -> Tensor.zeros(4).permuteRows(order))
                  .hasMessageContaining("not a permutation")
                  .hasStackTraceContaining(order.isSecret() ? "requireChecksum" : "checked");
            }
          }
          assertThatThrownBy(() -> Tensor.zeros(3).permuteRows(Tensor.ofLongs(1, 0)))
              .hasMessageContaining("one element for each row");
          assertNear(secret(mpc, 1, 2).permuteRows(secretLongs(mpc, 1, 0)), 2, 1);
        });
  }

  @Test
  void sortingIsStableAndGradientsFollowTheirRows() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 10, 20, 30, 40, 50).withGrad();
          Tensor key = Tensor.of(2, -1.5, 2, 0, -1.5);
          for (Tensor given : List.of(key, secret(mpc, key))) {
            assertNear(x.sortRows(given), 20, 50, 40, 10, 30);
            assertNear(x.sortRows(given, true), 10, 30, 40, 20, 50);
            assertNear(
                x.sortRows(given).dot(Tensor.of(1, 2, 3, 4, 5)).gradients(x).get(0), 4, 1, 5, 3, 2);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 40})
  void groupsAreSummedAndStrayRowsLeftOut(int count) {
    long[] numbers = new Random(count).longs(60, -1, count + 2).toArray();
    Tensor groups = Tensor.ofLongs(numbers);
    Tensor inside = groups.ge(0).logicalAnd(groups.lt(count));
    Tensor clamped =
        Tensor.ofLongs(LongStream.of(numbers).map(g -> Math.floorMod(g, count)).toArray());
    Tensor x = Tensor.arange(120).reshape(60, 2).sub(50).mul(0.25);
    run(
        mpc -> {
          Tensor hidden = secret(mpc, groups);
          for (Tensor plain : List.of(x, x.to(DType.INT), x.gt(0))) {
            Tensor expected = plain.keep(inside.unsqueeze(1)).sumByGroup(clamped, count);
            assertSame(secret(mpc, plain).sumByGroup(hidden, count), expected);
            assertSame(plain.sumByGroup(hidden, count), expected);
          }
          Tensor y = secret(mpc, x.select(1, 0)).withGrad();
          Tensor weighted = y.sumByGroup(hidden, count).mul(Tensor.arange(count).add(1)).sum();
          assertNear(weighted.gradients(y).get(0), groups.add(1).keep(inside).plain().toDoubles());
        });
  }

  @Test
  void costsGrowWithTheRowsAndNotWithTheirSquare() {
    run(
        mpc -> {
          int rows = 20_000;
          Tensor order = secret(mpc, Tensor.arange(rows).to(DType.INT).flip(0));
          assertSame(order.permuteRows(order), Tensor.arange(rows).to(DType.INT));
          assertThat(mpc.cost().bytes()).isLessThan(200L * rows);
        });
  }
}
