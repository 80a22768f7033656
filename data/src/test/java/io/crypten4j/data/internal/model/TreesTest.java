package io.crypten4j.data.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class TreesTest {
  private static final int TREES = 3;
  private static final int DEPTH = 3;
  private static final int NODES = (1 << DEPTH) - 1;

  /** Few values, so that many rows lie on a threshold. */
  @Test
  void eachRowGetsTheLeavesThatAWalkFinds() {
    Random random = new Random(5);
    double[] rows = random.ints(20 * 4, -2, 3).asDoubleStream().toArray();
    double[] inputs = random.ints(TREES * NODES, 0, 4).asDoubleStream().toArray();
    double[] thresholds = random.ints(TREES * NODES, -1, 3).asDoubleStream().toArray();
    double[] leaves = random.ints(TREES * (NODES + 1), -99, 99).asDoubleStream().toArray();
    double[] walked = new double[20];
    for (int row = 0; row < walked.length; row++) {
      for (int tree = 0; tree < TREES; tree++) {
        int node = 0;
        while (node < NODES) {
          int at = tree * NODES + node;
          node = 2 * node + (rows[4 * row + (int) inputs[at]] < thresholds[at] ? 1 : 2);
        }
        walked[row] += leaves[tree * (NODES + 1) + node - NODES];
      }
    }
    Function<UnaryOperator<Tensor>, double[]> sums =
        share ->
            new Trees(
                    share.apply(Tensor.of(inputs, Shape.of(TREES, NODES))),
                    share.apply(Tensor.of(thresholds, Shape.of(TREES, NODES))),
                    share.apply(Tensor.of(leaves, Shape.of(TREES, NODES + 1, 1))))
                .forward(share.apply(Tensor.of(rows, Shape.of(20, 4))))
                .reveal()
                .toDoubles();

    assertThat(sums.apply(plain -> plain)).containsExactly(walked);
    Session.local(
        List.of("a", "b"),
        mpc ->
            assertThat(sums.apply(plain -> Tensor.secret(mpc.party(0), plain::plain)))
                .containsExactly(walked));
  }
}
