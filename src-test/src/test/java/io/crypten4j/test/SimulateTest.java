package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Adam;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A simulation finds overflows, raises no false alarm, and counts the real run's cost. */
class SimulateTest {
  private static void assertOverflows(String name, Consumer<Session> program) {
    int line =
        StackWalker.getInstance()
            .walk(frames -> frames.skip(1).findFirst())
            .orElseThrow()
            .getLineNumber();
    assertThatThrownBy(() -> simulate(program))
        .isInstanceOf(OverflowException.class)
        .hasMessageStartingWith(name + " ")
        .hasMessageContaining("SimulateTest.java:" + line + ")");
  }

  @Test
  void anOverflowNamesTheOperationAndTheLine() {
    Tensor ones = Tensor.ones(3);
    assertOverflows("mul", mpc -> secret(mpc, 200000).mul(secret(mpc, 300000)));
    assertOverflows("matmul", mpc -> secret(mpc, 3e4, 3e4).matmul(secret(mpc, 3e4, 3e4)));
    assertOverflows("exp", mpc -> secret(mpc, 1, 25).exp());
    assertOverflows("sum", mpc -> secret(mpc, 1e9).expand(100_000).sum());
    assertOverflows("var", mpc -> secret(mpc, 0, 1e6).var());
    assertOverflows("std", mpc -> secret(mpc, -1e9, 1e9).std());
    assertOverflows("layerNorm", mpc -> secret(mpc, 0, 1, 3).layerNorm(ones.mul(1e9), null, 0));
    assertOverflows("mseLoss", mpc -> secret(mpc, 0, 1e6, 3e6).mseLoss(ones));
  }

  @Test
  void lostPrecisionNamesTheFirstLayerAtFault() {
    Layer model = Sequential.of(Tensor::relu, x -> x.sub(14).exp(), Tensor::abs, x -> x.mul(1e6));
    assertThatThrownBy(
            () -> simulate(mpc -> Tensor.noGrad(() -> model.forward(secret(mpc, 0.5, 1))).reveal()))
        .isInstanceOf(OverflowException.class)
        .hasMessageStartingWith("exp loses precision in layer '1' at ")
        .hasMessageContaining("SimulateTest.java:")
        .hasMessageNotContaining("noGrad");
  }

  @Test
  void aDecisionOnLostDigitsIsFoundAndTheirLossAloneIsNoFault() {
    simulate(mpc -> assertNear(secret(mpc, -13.5, -13).exp(), 0, 0));
    assertThatThrownBy(() -> simulate(mpc -> secret(mpc, -13.5, -13).exp().gt(0).reveal()))
        .hasMessageStartingWith("exp loses precision");
  }

  @Test
  void aLongTrainingMayDriftFromItsTwin() {
    simulate(
        mpc -> {
          Random random = new Random(1);
          Layer model =
              Sequential.of(new Linear(4, 16, random), Tensor::relu, new Linear(16, 3, random))
                  .secret(mpc.party(0));
          Tensor x = secret(mpc, Tensor.randn(Shape.of(32, 4), random));
          Tensor y = secretLongs(mpc, random.longs(32, 0, 3).toArray());
          Optimizer adam = Adam.of(model.parameters(), 0.05);
          for (int step = 0; step < 100; step++) {
            adam.zeroGrad();
            model.forward(x).crossEntropy(y).backward();
            adam.step();
          }
          assertThat(
                  model
                      .reveal()
                      .forward(Tensor.of(x.reveal()))
                      .argmax(1)
                      .eq(Tensor.of(y.reveal()))
                      .mean()
                      .item())
              .isGreaterThan(0.8);
        });
  }

  @Test
  void programsInRangeRaiseNoAlarm() {
    simulate(
        mpc -> {
          Tensor large = secret(mpc, -1e9, 0, 1e9);
          assertNear(large.sigmoid(), 0, 0.5, 1);
          assertNear(large.gelu(), 0, 0, 1e9);
          assertNear(large.softmax(0), 0, 0, 1);
          assertNear(large.sin(), Math.sin(-1e9), 0, Math.sin(1e9));
          assertNear(large.sqrt(), 0, 0, Math.sqrt(1e9));
          assertNear(large.reciprocal(), 0, 0, 0);
          assertNear(large.div(large), 1, 0, 1);
          assertNear(large.mul(1e-9), -1, 0, 1);
          assertNear(secret(mpc, -1e9, 20).exp(), 0, Math.exp(20));
          assertNear(secret(mpc, 32767).square(), 32767.0 * 32767);
          assertNear(secret(mpc, 1e9).expand(1000).mean(), 1e9);
          assertNear(secret(mpc, 1e9, 1e9 + 2).var(), 2);
          assertNear(secret(mpc, 3e4).expand(100).norm(), 3e5);
          assertNear(secret(mpc, 1e6, 1e6).layerNorm(Tensor.ones(2), null, 1e-5), 0, 0);
        });
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NEGATIVE_INFINITY, -3.4e38})
  void infiniteMasksRaiseNoAlarm(double infinity) {
    simulate(
        mpc -> {
          Tensor mask = Tensor.of(0, 0, infinity);
          Tensor x = secret(mpc, 1, 1, 9).withGrad();
          assertNear(x.add(mask).add(mask).softmax(0), 0.5, 0.5, 0);
          assertNear(x.maskedFill(mask.lt(0), infinity).softmax(0), 0.5, 0.5, 0);
          assertNear(x.maskedFill(x.gt(5), infinity).max(), 1);
          assertNear(x.add(mask).logsumexp(0).gradients(x).get(0), 0.5, 0.5, 0);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theCostIsThatOfTheRealRun(int parties) {
    Function<Session, List<Long>> program =
        mpc -> {
          Tensor x =
              SecretRandom.of(mpc).shuffle(secret(mpc, Tensor.arange(12).div(7).reshape(4, 3)));
          Tensor weight = Tensor.secret(mpc.party(1), () -> Tensor.ones(5, 3).plain()).withGrad();
          Tensor logits =
              x.linear(weight).gelu().dropout(0.5).layerNorm(Tensor.ones(5), null, 1e-5);
          logits.crossEntropy(secretLongs(mpc, 0, 1, 2, 3)).gradients(weight).get(0).reveal();
          logits.sort(1).values().exp().div(x.norm()).revealTo(mpc.party(1));
          Cost cost = mpc.cost();
          return List.of(cost.rounds(), cost.bytes(), cost.dealerBytes());
        };
    assertThat(run(parties, Settings.defaults().withProtocol(Protocol.SIMULATE), program))
        .isEqualTo(run(parties, Settings.defaults(), program))
        .doesNotContain(0L);
  }
}
