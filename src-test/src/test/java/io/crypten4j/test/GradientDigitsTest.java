package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.assertRelative;
import static io.crypten4j.test.Programs.normal;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.Adam;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gradients keep their digits through many layers, with nobody scaling the loss. */
@Tag("long")
class GradientDigitsTest {
  private static Layer deep(Layer activation, int depth) {
    Random random = new Random(1);
    List<Layer> layers = new ArrayList<>();
    for (int layer = 0; layer < depth; layer++) {
      layers.addAll(List.of(new Linear(32, 32, random), activation));
    }
    layers.add(new Linear(32, 4, random));
    return Sequential.of(layers);
  }

  private static final Tensor ROWS = normal(2, 1, 64, 32);
  private static final Tensor LABELS = Tensor.ofLongs(new Random(3).longs(64, 0, 4).toArray());

  @ParameterizedTest
  @CsvSource({"tanh, 12, 2", "sigmoid, 4, 2", "tanh, 12, 3"})
  void everyLayerIsWithinTwoPercent(String name, int depth, int parties) {
    Layer activation = name.equals("tanh") ? Tensor::tanh : Tensor::sigmoid;
    Layer plain = deep(activation, depth);
    plain.forward(ROWS).crossEntropy(LABELS).backward();
    assertThat(plain.parameters().get(0).grad().orElseThrow().abs().mean().item())
        .isLessThan(2 * Reference.ULP);
    run(
        parties,
        16,
        mpc -> {
          Layer model = deep(activation, depth).secret(mpc.party(1));
          model.forward(secret(mpc, ROWS)).crossEntropy(secret(mpc, LABELS)).backward();
          for (int i = 0; i < plain.parameters().size(); i++) {
            assertRelative(
                model.parameters().get(i).grad().orElseThrow(),
                plain.parameters().get(i).grad().orElseThrow(),
                0.02);
          }
        });
  }

  @Test
  void largeGradientsKeepTheWholeRange() {
    run(
        mpc -> {
          Tensor w = secret(mpc, 1, 1).withGrad();
          assertNear(
              secret(mpc, 2e4, -3).dot(w).square().gradients(w).get(0),
              2 * 19997 * 2e4,
              2 * 19997 * -3.0);
        });
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-5, 1e-6, 1e-7})
  void adamFollowsTinyGradients(double size) {
    Tensor slope = normal(4, 1, 200).sign().mul(size);
    Function<UnaryOperator<Tensor>, Tensor> train =
        place -> {
          Parameter w = new Parameter(place.apply(Tensor.zeros(200)));
          Optimizer adam = Adam.of(List.of(w), 0.01);
          for (int step = 0; step < 30; step++) {
            adam.zeroGrad();
            w.get().dot(place.apply(slope)).backward();
            adam.step();
          }
          return w.get().detach();
        };
    run(mpc -> assertRelative(train.apply(t -> secret(mpc, t)), train.apply(t -> t), 0.02));
  }
}
