package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small files that could take a reader exponential or quadratic time, or all of its heap. */
class ClassicalLimitsTest {
  @TempDir Path folder;

  /**
   * Every tree is the one test whether x is among 0, 2, 4 and so on, which are listed downwards.
   */
  private static ClassicalGraph set(int members, int roots) {
    int nodes = 1 + roots / 4;
    long[] ones = LongStream.generate(() -> 1).limit(nodes).toArray();
    long[] modes = new long[nodes];
    modes[0] = 6;
    return new ClassicalGraph(1)
        .then("TreeEnsemble")
        .with("tree_roots", new long[roots])
        .with("nodes_modes", modes)
        .with("nodes_featureids", new long[nodes])
        .with("nodes_splits", new double[nodes])
        .with("nodes_truenodeids", new long[nodes])
        .with("nodes_trueleafs", ones)
        .with("nodes_falsenodeids", ones)
        .with("nodes_falseleafs", ones)
        .with("leaf_targetids", new long[2])
        .with("leaf_weights", new double[] {1, 2})
        .with(
            "membership_values",
            IntStream.rangeClosed(1, members + 1)
                .mapToDouble(i -> i > members ? Double.NaN : 2.0 * (members - i))
                .toArray());
  }

  private double[] results(ClassicalGraph graph, double... cells) {
    return graph.read(folder).forward(Tensor.of(cells).reshape(-1, 1)).plain().toDoubles();
  }

  @Test
  void aLargeSetThatManyTreesShareIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> set(50_000, 8_000).read(folder))
        .withMessageContaining("share their nodes");
  }

  @Tag("long")
  @Test
  void aLargeSetIsSearched() {
    assertThat(results(set(100_000, 1), -0.0, 1, 777, 778, 199_998, 200_000, Double.NaN))
        .containsExactly(1, 2, 2, 1, 1, 2, 2);
  }

  @Test
  void aChainOfImputersIsRead() {
    ClassicalGraph graph = new ClassicalGraph(1);
    IntStream.rangeClosed(1, 40).forEach(key -> graph.imputer(0.5, key));
    assertThat(results(graph, 1, 1.5, 40, 41)).containsExactly(0.5, 1.5, 0.5, 41);
  }

  @Test
  void choicesThatDoubleAColumnsPiecesAreComputed() {
    ClassicalGraph graph = new ClassicalGraph(1).standard("Identity", "x");
    String one = graph.constant(PlainTensor.scalar(1));
    String two = graph.constant(PlainTensor.scalar(2));
    for (int fold = 0; fold < 20; fold++) {
      String rising = graph.standard("Mul", graph.result(), two).result();
      String falling = graph.standard("Sub", two, rising).result();
      graph.standard("Where", graph.standard("Less", rising, one).result(), rising, falling);
    }
    assertThat(results(graph.weighted(1), 0.25, 0x1p-21)).containsExactly(7, 7.5);
  }
}
