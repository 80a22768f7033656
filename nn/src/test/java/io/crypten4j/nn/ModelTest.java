package io.crypten4j.nn;

import static io.crypten4j.nn.TorchValues.assertNear;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxExport;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What every layer can do as a whole. */
class ModelTest {
  private static final Tensor X = Tensor.of(new double[][] {{1, -2}, {0.5, 3}, {-1, 0}});

  private static final class Residual extends AbstractLayer {
    private final Layer body;
    private final Parameter gain = parameter("gain", Tensor.ones(2));

    Residual(int seed) {
      body =
          child(
              "body",
              Sequential.of(
                  new Linear(2, 2, new Random(seed)), new BatchNorm(2), new Dropout(0.5)));
    }

    @Override
    public Tensor forward(Tensor x) {
      return x.add(body.forward(x).mul(gain.get()));
    }
  }

  /** A model whose weights and running statistics both follow from the seed. */
  private static Layer used(int seed) {
    Layer model = new Residual(seed);
    model.forward(X).sum().backward();
    return model.eval();
  }

  @Test
  void aStateThatDoesNotFitIsRefusedByNameAndChangesNothing() {
    Layer model = used(1);
    Map<String, Tensor> state = used(2).state();
    state.remove("gain");
    state.put("body.1.running_var", Tensor.ones(3));
    state.put("other", Tensor.ones(1));
    assertThatThrownBy(() -> model.loadState(state))
        .hasMessage(
            "the state does not fit the model: gain is missing; body.1.running_var has shape [3], not [2]; other is unknown");
    assertNear("output", model.forward(X), used(1).forward(X), 0, 0);
  }

  @Test
  void aSecretModelIsItsOwnersAndCanBeRevealed() {
    Session.local(
        List.of("a", "b", "c"),
        mpc -> {
          Layer model = used(mpc.self().rank()).secret(mpc.party(1));
          Tensor expected = used(1).forward(X);
          assertThat(model.state().values()).hasSize(8).allMatch(Tensor::isSecret);
          assertThat(model.parameters()).allMatch(parameter -> parameter.grad().isEmpty());

          Optional<Residual> own = model.revealTo(mpc.party(2), () -> new Residual(9));
          assertThat(own.isPresent()).isEqualTo(mpc.party(2).isSelf());
          own.ifPresent(plain -> assertNear("copy", plain.forward(X), expected, 1e-3, 0));
          assertNear("joint", model.forward(X), expected, 1e-3, 0);

          assertThat(model.reveal().state().values()).noneMatch(Tensor::isSecret);
          assertNear("revealed", model.forward(X), expected, 1e-3, 0);
        });
  }

  @Test
  void theJointModelCannotReceiveItsOwnReveal() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Layer model = used(1).secret(mpc.party(0));
          assertThatThrownBy(
                  () ->
                      model
                          .revealTo(mpc.party(1), () -> model)
                          .orElseThrow(() -> new IllegalArgumentException("not the recipient")))
              .hasMessageContaining(
                  mpc.party(1).isSelf() ? "must make a new model" : "not the recipient");
          assertThat(model.state().values()).allMatch(Tensor::isSecret);
        });
  }

  @Test
  void frozenLayersStayAndTiedOnesMoveOnce() {
    Linear frozen = new Linear(2, 2);
    Linear tied = new Linear(2, 2);
    Layer model = Sequential.of(frozen.freeze(), tied, tied);
    Tensor before = frozen.weight().get();
    Optimizer sgd = Sgd.of(model.parameters(), 1);
    model.forward(X).sum().backward();
    Tensor expected = tied.weight().get().sub(tied.weight().grad().orElseThrow());
    sgd.step();
    assertNear("frozen", frozen.weight().get(), before, 0, 0);
    assertNear("tied", tied.weight().get(), expected, 0, 0);
    assertThat(model.unfreeze().parameters()).hasSize(4).noneMatch(Parameter::isFrozen);
  }

  @Test
  void dropoutActsInTrainingOnly() {
    Consumer<Tensor> check =
        ones -> {
          Layer model = Sequential.of(new Dropout(0.75, new Random(1)));
          double[] values = model.forward(ones).reveal().toDoubles();
          assertThat(values).containsOnly(0, 4);
          assertThat(Arrays.stream(values).average().orElseThrow()).isBetween(0.8, 1.2);
          assertThat(model.eval().forward(ones)).isSameAs(ones);
        };
    check.accept(Tensor.ones(4000));
    Session.local(
        List.of("a", "b"),
        mpc -> check.accept(Tensor.secret(mpc.party(0), Tensor.ones(4000)::plain)));
  }

  @Test
  void initialValuesHavePyTorchsBounds() {
    Random random = new Random(1);
    ConvOptions groups = ConvOptions.defaults().withGroups(2);
    Map<String, Tensor> attention = new MultiheadAttention(24, 2, 0, true, random).state();
    assertBound(Conv.of(8, 50, new int[] {3, 3}, groups, true, random).weight().get(), 1 / 6.0);
    assertBound(Conv.transposed(8, 50, new int[] {2, 2}, groups, true, random).weight().get(), 0.1);
    assertBound(attention.get("in_proj_weight"), 0.25);
    assertBound(attention.get("out_proj.bias"), 0);
    assertThat(new Embedding(100, 20, random).weight().get().std().plain().item())
        .isBetween(0.95, 1.05);
  }

  private static void assertBound(Tensor values, double bound) {
    assertThat(values.norm(Double.POSITIVE_INFINITY).plain().item()).isBetween(0.98 * bound, bound);
  }

  @Test
  void badSettingsAndShapesAreNamed() {
    MultiheadAttention attention = new MultiheadAttention(2, 1);
    assertThatThrownBy(() -> new MultiheadAttention(6, 4))
        .hasMessageContaining("heads is 4; expected a divisor of 6");
    assertThatThrownBy(() -> Conv.conv2d(0, 1, 3)).hasMessageContaining("expected at least 1");
    assertThatThrownBy(() -> new BatchNorm(3).forward(X)).hasMessageContaining("[batch, 3, ...]");
    assertThatThrownBy(() -> new BatchNorm(2).forward(Tensor.ones(1, 2)))
        .hasMessageContaining("more than one value a channel");
    assertThatThrownBy(() -> attention.forward(X, AttentionMask.of(Tensor.ones(3, 2))))
        .hasMessageContaining("expected [3, 3]");
    assertThatThrownBy(() -> AttentionMask.none().withKeyPadding(Tensor.ofLongs(1, 0)))
        .hasMessageContaining("true where attention is forbidden");
  }

  @Test
  void aPartInEvaluationModeStaysSoInARevealedCopyAndAfterAnExport() {
    Supplier<Layer> architecture = () -> new TransformerEncoderLayer(2, 1, 2);
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Layer model = architecture.get().secret(mpc.party(0));
          Objects.requireNonNull(model.children().get("dropout")).eval();
          Optional<Layer> own = model.revealTo(mpc.party(0), architecture);
          own.ifPresent(copy -> OnnxExport.toBytes(copy, Shape.of(1, 3, 2)));
          own.ifPresent(
              copy ->
                  assertThat(copy.children())
                      .hasEntrySatisfying(
                          "dropout", part -> assertThat(part.isTraining()).isFalse())
                      .hasEntrySatisfying(
                          "self_attn", part -> assertThat(part.isTraining()).isTrue()));
        });
  }
}
