package io.crypten4j.nn;

import static io.crypten4j.nn.TorchValues.assertNear;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class OptimizerTest {
  private static final Map<String, Tensor> TORCH = TorchValues.CASES.get("training");
  private static final List<String> NAMES = List.of("a", "b", "c");

  private static Optimizer optimizer(String name, Parameter parameter) {
    List<Parameter> all = List.of(parameter);
    return switch (name) {
      case "adam" -> Adam.of(all, 0.01);
      case "adamSlow" -> Adam.of(all, 2e-6);
      case "adamTuned" ->
          Adam.of(all, 0.01).withBetas(0.8, 0.95).withEpsilon(1e-4).withWeightDecay(0.1);
      case "adamW" -> Adam.adamW(all, 0.01);
      case "sgd" -> Sgd.of(all, 1e-3, 0.9).withWeightDecay(0.5);
      default -> Sgd.of(all, 1e-3, 0.9).withNesterov();
    };
  }

  /** Every ten steps a new optimiser takes over from the state. The first steps may be plain. */
  private static void follow(
      String name, int plainSteps, UnaryOperator<Tensor> share, double tolerance) {
    Parameter parameter = new Parameter(TORCH.get("start"));
    Optimizer optimizer = optimizer(name, parameter);
    Tensor gradients = TORCH.get("gradients");
    Tensor shared = share.apply(gradients);
    for (int step = 0; step < gradients.size(0); step++) {
      parameter.setGrad((step < plainSteps ? gradients : shared).select(0, step));
      optimizer.step();
      if (step % 10 == 9) {
        assertNear(
            name + " after step " + step,
            parameter.get(),
            TORCH.get(name).select(0, step / 10),
            tolerance,
            1e-6);
        Map<String, Tensor> state = optimizer.state();
        optimizer = optimizer(name, parameter);
        optimizer.setLearningRate(5);
        optimizer.loadState(state);
      }
    }
    parameter
        .get()
        .session()
        .ifPresent(
            mpc ->
                assertThat(parameter.get().shared().fractionalBits())
                    .isEqualTo(mpc.settings().fractionalBits()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"adam", "adamSlow", "adamTuned", "adamW", "sgd", "nesterov"})
  void plainStepsFollowPyTorch(String name) {
    follow(name, 0, x -> x, 1e-6);
  }

  @ParameterizedTest
  @CsvSource({
    "adam, 2e-4",
    "adamSlow, 2e-5",
    "adamTuned, 2e-4",
    "adamW, 2e-4",
    "sgd, 4e-4",
    "nesterov, 4e-4"
  })
  void secretStepsFollowPyTorchForGradientsOfEverySize(String name, double tolerance) {
    for (int parties = 2; parties <= 3; parties++) {
      Session.local(NAMES.subList(0, parties), mpc -> follow(name, 0, sharing(mpc), tolerance));
    }
  }

  /** The mean square remembers about a thousand steps, so a bias in its rounding shows late. */
  @Test
  void adamDoesNotDriftFromItsPlainForm() {
    Session.local(
        NAMES,
        mpc -> {
          Random random = new Random(1);
          Tensor sizes = Tensor.of(1e-4, 1, 2.5, 1000).repeat(8);
          Parameter plain = new Parameter(Tensor.zeros(32));
          Parameter secret = new Parameter(Tensor.zeros(32));
          Optimizer adam = Adam.of(List.of(plain, secret), 1e-3);
          for (int step = 0; step < 1000; step++) {
            Tensor gradient =
                Tensor.of(random.doubles(32, -1, 2).toArray())
                    .mul(sizes)
                    .mul(65536)
                    .round()
                    .div(65536);
            plain.setGrad(gradient);
            secret.setGrad(
                Tensor.secret(mpc.party(0), gradient.shape(), DType.REAL, gradient::plain));
            adam.step();
          }
          assertNear("parameter", secret.get(), plain.get(), 2e-4, 0);
        });
  }

  @Test
  void adamGoesOnInSecretAfterPlainSteps() {
    Session.local(NAMES.subList(0, 2), mpc -> follow("adam", 15, sharing(mpc), 2e-4));
  }

  @Test
  void aSimulationSeesNoOverflow() {
    Session.local(
        NAMES,
        Settings.defaults().withProtocol(Protocol.SIMULATE),
        mpc -> follow("adamW", 0, sharing(mpc), 2e-4));
  }

  /** A steady gradient of any size, past the limit too, moves a parameter by the rate each step. */
  @ParameterizedTest
  @ValueSource(ints = {8, 12, 16, 17, 20, 24})
  void adamCoversTheWholeRange(int bits) {
    double[] sizes =
        IntStream.range(-Math.min(bits, 16), 62 - 2 * bits)
            .mapToDouble(e -> Math.scalb(e % 2 == 0 ? 1.0 : -1.0, e))
            .toArray();
    Tensor gradient = Tensor.cat(0, Tensor.of(sizes), Tensor.zeros(1));
    Session.local(
        NAMES,
        Settings.defaults().withFractionalBits(bits),
        mpc -> {
          Parameter parameter = new Parameter(Tensor.zeros(gradient.numel()));
          Optimizer adam = Adam.of(List.of(parameter), 0.25);
          parameter.setGrad(sharing(mpc).apply(gradient));
          IntStream.range(0, 4).forEach(step -> adam.step());
          assertNear(
              "parameter", parameter.get(), gradient.sign().neg(), Math.scalb(1.0, -bits), 2e-3);
        });
  }

  /** The second step has the largest change and the largest weight that the mean can meet. */
  @Test
  void adamSurvivesATurnFromOneLimitToTheOther() {
    Function<UnaryOperator<Tensor>, Tensor> turn =
        share -> {
          Parameter parameter = new Parameter(Tensor.zeros(64));
          Optimizer adam = Adam.of(List.of(parameter), 0.25).withBetas(1e-6, 0.999);
          for (int sign : new int[] {1, -1, -1}) {
            parameter.setGrad(share.apply(Tensor.of(0x1p17, -0x1p17).repeat(32).mul(sign)));
            adam.step();
          }
          return parameter.get();
        };
    Session.local(
        NAMES, mpc -> assertNear("turn", turn.apply(sharing(mpc)), turn.apply(x -> x), 2e-4, 0));
  }

  @ParameterizedTest
  @CsvSource({"1e-3, 1e-3", "0.01, 5", "1, 0.5", "10000, 1", "10000, 20000", "0, 1"})
  void clipsByNorm(double size, double maxNorm) {
    Tensor gradient = Tensor.of(1, -2, 2).mul(size);
    Consumer<UnaryOperator<Tensor>> check =
        share -> {
          List<Parameter> all =
              Stream.of(2, 1, 1).map(n -> new Parameter(Tensor.zeros(n))).toList();
          all.get(0).setGrad(share.apply(gradient.slice(0, 0, 2)));
          all.get(1).setGrad(gradient.slice(0, 2, 3));
          assertNear(
              "norm", Gradients.clipByNorm(all, maxNorm), Tensor.scalar(3 * size), 5e-5, 1e-4);
          Tensor clipped =
              Tensor.cat(0, all.get(0).grad().orElseThrow(), all.get(1).grad().orElseThrow());
          assertNear(
              "clipped",
              clipped,
              gradient.mul(Math.min(1, maxNorm / (3 * size + 1e-6))),
              5e-5,
              1e-4);
          assertThat(all.get(2).grad()).isEmpty();
        };
    check.accept(x -> x);
    Session.local(NAMES, mpc -> check.accept(sharing(mpc)));
    Session.local(
        NAMES,
        Settings.defaults().withProtocol(Protocol.SIMULATE),
        mpc -> check.accept(sharing(mpc)));
  }

  @Test
  void clipsByValue() {
    Session.local(
        NAMES,
        mpc -> {
          Parameter parameter = new Parameter(Tensor.zeros(3));
          parameter.setGrad(sharing(mpc).apply(Tensor.of(-3, 0.25, 900)));
          Gradients.clipByValue(List.of(parameter), 0.5);
          assertNear("clipped", parameter.grad().orElseThrow(), Tensor.of(-0.5, 0.25, 0.5), 0, 0);
        });
  }

  @Test
  void schedulesFollowPyTorch() {
    Map.of(
            "step",
            LrSchedule.step(0.1, 3, 0.5),
            "exponential",
            LrSchedule.exponential(0.1, 0.9),
            "warmCosine",
            LrSchedule.cosine(0.1, 6, 0.01).withWarmup(3, 0.25))
        .forEach(
            (name, schedule) ->
                assertNear(
                    name,
                    Tensor.of(IntStream.range(0, 12).mapToDouble(schedule::rate).toArray()),
                    TorchValues.CASES.get("schedules").get(name),
                    0,
                    1e-6));
  }

  @Test
  void aStateThatDoesNotFitChangesNothing() {
    Parameter parameter = new Parameter(Tensor.zeros(2));
    Sgd sgd = Sgd.of(List.of(parameter), 0.1, 0.9);
    assertThatThrownBy(() -> sgd.loadState(optimizer("adam", parameter).state()))
        .hasMessageContainingAll("0.momentum_buffer is missing", "0.mean is unknown");
    Map<String, Tensor> state = sgd.state();
    state.put("lr", Tensor.scalar(7));
    state.put("0.step", Tensor.scalar(-1));
    assertThatThrownBy(() -> sgd.loadState(state)).hasMessageContaining("0.step is -1");
    assertThat(sgd.learningRate()).isEqualTo(0.1);

    parameter.setGrad(Tensor.ones(2));
    sgd.step();
    assertThatThrownBy(sgd::withNesterov).hasMessageContaining("before its first step");
  }

  private static UnaryOperator<Tensor> sharing(Session mpc) {
    return x -> Tensor.secret(mpc.party(0), x::plain);
  }

  @Test
  void aModelThatHidesItsParametersIsRefused() {
    Layer inner = new Linear(2, 2);
    Layer hiding = x -> inner.forward(x).relu();
    assertThatThrownBy(() -> Sgd.of(hiding.parameters(), 0.1))
        .hasMessageContaining("no parameters");
    assertThatThrownBy(() -> Adam.of(hiding.parameters(), 0.1)).hasMessageContaining("lambda");
  }
}
