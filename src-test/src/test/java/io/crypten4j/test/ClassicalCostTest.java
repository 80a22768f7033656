package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import io.crypten4j.test.ClassicalGraph.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What 100 trees of depth 6 on 30 columns cost for 1,000 rows, from the rows' input to the last
 * reveal.
 */
@Tag("long")
class ClassicalCostTest {
  private final Random random = new Random(3);
  private final Trees trees =
      new Trees(100, 6, 1, List.of("LT"), random::nextGaussian, () -> random.nextGaussian() / 10);

  @TempDir Path folder;

  private Cost cost(ClassicalGraph graph, int rows, boolean coded) throws Exception {
    double[] cells =
        DoubleStream.generate(() -> (float) random.nextGaussian()).limit(30L * rows).toArray();
    PlainTensor x = PlainTensor.of(cells, Shape.of(rows, 30));
    Map<String, PlainTensor> expected = graph.inOnnxRuntime(x);
    OnnxModel own = graph.read(folder);
    return ClassicalRuns.DEFAULT
        .run(
            mpc -> {
              OnnxModel model = ClassicalRuns.shared(mpc, own);
              mpc.sync();
              Cost before = mpc.cost();
              Optional<Map<String, PlainTensor>> outputs =
                  coded
                      ? PrivateInference.runAndReveal(model, mpc.party(1), () -> Map.of("x", x))
                      : Optional.of(
                          ClassicalRuns.run(
                              model,
                              Map.of("x", x),
                              values -> Tensor.secret(mpc.party(1), () -> values)));
              outputs.ifPresent(found -> ClassicalRuns.assertClose(found, expected, 2e-4));
              return mpc.cost().since(before);
            })
        .get(1);
  }

  @ParameterizedTest
  @CsvSource({
    "false,true,14,263545888,227609000",
    "true,true,18,263793248,228118056",
    "true,false,20,282712720,366735952"
  })
  void aBatchTakesAtMost20RoundsAnd700MB(
      boolean classifies, boolean coded, long rounds, long bytes, long dealerBytes)
      throws Exception {
    ClassicalGraph graph = new ClassicalGraph(30);
    Cost cost =
        cost(
            classifies
                ? graph.classifier(trees, random, 0, 1).with("post_transform", "LOGISTIC")
                : graph.regressor(trees, 1, random),
            1000,
            coded);
    assertThat(List.of(cost.rounds(), cost.bytes(), cost.dealerBytes()))
        .containsExactly(rounds, bytes, dealerBytes);
    assertThat(cost.rounds()).isLessThanOrEqualTo(20);
    assertThat(cost.bytes() + cost.dealerBytes()).isLessThanOrEqualTo(700_000_000);
  }

  @Test
  void moreRowsMakeMoreBatches() throws Exception {
    assertThat(cost(new ClassicalGraph(30).regressor(trees, 1, random), 1400, true).rounds())
        .isEqualTo(22);
  }
}
