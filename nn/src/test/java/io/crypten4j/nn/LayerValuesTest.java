package io.crypten4j.nn;

import static io.crypten4j.nn.TorchValues.assertNear;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.ClassLossOptions;
import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.LossReduction;
import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Layers and losses against PyTorch: names, outputs, gradients and buffers. */
class LayerValuesTest {
  static Stream<String> cases() {
    return TorchValues.CASES.keySet().stream()
        .filter(name -> TorchValues.CASES.get(name).containsKey("x"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void plain(String name) {
    check(name, x -> x, x -> x, 2e-6);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void secret(String name) {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          UnaryOperator<Tensor> share = x -> Tensor.secret(mpc.party(0), x::plain);
          check(name, share, share, 3e-3);
          check(name, share, x -> x, 3e-3);
        });
  }

  private static void check(
      String name, UnaryOperator<Tensor> input, UnaryOperator<Tensor> others, double tolerance) {
    Map<String, Tensor> values = TorchValues.CASES.get(name);
    Layer layer = layer(name, key -> others.apply(values.get(key)));
    Map<String, Tensor> state = new LinkedHashMap<>();
    under("state:", values).forEach((key, value) -> state.put(key, others.apply(value)));
    layer.loadState(state);
    Tensor given = input.apply(values.get("x"));
    Tensor x = values.containsKey("dx") ? given.withGrad() : given;
    Tensor y = layer.forward(x);
    y.backward(values.get("dy"));

    assertNear("y", y, values.get("y"), tolerance, tolerance);
    if (x.requiresGrad()) {
      assertNear("dx", x.grad().orElseThrow(), values.get("dx"), tolerance, tolerance);
    }
    Map<String, Tensor> gradients = under("grad:", values);
    assertThat(layer.namedParameters().keySet()).containsExactlyElementsOf(gradients.keySet());
    layer
        .namedParameters()
        .forEach(
            (key, p) ->
                assertNear(key, p.grad().orElseThrow(), gradients.get(key), tolerance, tolerance));
    under("after:", values)
        .forEach(
            (key, value) -> assertNear(key, layer.state().get(key), value, tolerance, tolerance));
  }

  private static Map<String, Tensor> under(String prefix, Map<String, Tensor> values) {
    Map<String, Tensor> found = new LinkedHashMap<>();
    values.keySet().stream()
        .filter(key -> key.startsWith(prefix))
        .forEach(key -> found.put(key.substring(prefix.length()), values.get(key)));
    return found;
  }

  private static Layer layer(String name, Function<String, Tensor> extra) {
    ConvOptions conv = ConvOptions.defaults();
    TransformerEncoderLayer.Options encoder = TransformerEncoderLayer.Options.defaults();
    return switch (name) {
      case "linear" -> new Linear(3, 2, false);
      case "conv1d" -> Conv.conv1d(2, 4, 3, conv.withStride(2).withPadding(1).withGroups(2));
      case "conv2d" ->
          Conv.of(1, 2, new int[] {2, 3}, conv.withDilation(2, 1), false, new Random(1));
      case "conv3d" -> Conv.conv3d(1, 1, 2);
      case "convTranspose1d" ->
          Conv.convTranspose1d(2, 4, 2, conv.withStride(2).withOutputPadding(1).withGroups(2));
      case "convTranspose2d" -> Conv.convTranspose2d(2, 1, 2);
      case "convTranspose3d" -> Conv.convTranspose3d(1, 1, 2);
      case "maxPool1d" -> Pool.max1d(2);
      case "maxPool2d" -> Pool.max2d(2);
      case "maxPool3d" -> Pool.max3d(2);
      case "avgPool1d" -> Pool.avg1d(2);
      case "avgPool2d" -> Pool.avg2d(2);
      case "avgPool3d" -> Pool.avg3d(2);
      case "adaptiveMax1d" -> AdaptivePool.max1d(2);
      case "adaptiveMax2d" -> AdaptivePool.max2d(2);
      case "adaptiveMax3d" -> AdaptivePool.max3d(2);
      case "adaptiveAvg1d" -> AdaptivePool.avg1d(2);
      case "adaptiveAvg2d" -> AdaptivePool.avg2d(2, 2);
      case "adaptiveAvg3d" -> AdaptivePool.avg3d(2);
      case "batchNorm" -> new BatchNorm(2, 1e-5, 0.3, true);
      case "batchNormBare" -> new BatchNorm(2, 1e-5, 0.1, false);
      case "batchNormEval" -> new BatchNorm(2).eval();
      case "layerNorm" -> new LayerNorm(2, 3);
      case "groupNorm" -> new GroupNorm(2, 4);
      case "embedding" -> new Embedding(4, 2, 1, new Random(1));
      case "prelu" -> new PRelu(2);
      case "padding" ->
          Sequential.of(
              Pad.of(PadMode.REFLECT, 1, 0, 0, 1),
              Pad.constant(new int[] {0, 1}, 2),
              Pad.zeros(1, 1, 1, 1),
              new Flatten());
      case "activations" ->
          Sequential.of(
              Activation.leakyRelu(0.2),
              new Linear(3, 3),
              Activation.elu(0.5),
              Activation.silu(),
              Activation.logSoftmax(1));
      case "selfAttention" ->
          attention(
              (m, x) ->
                  m.forward(x, AttentionMask.causal().withKeyPadding(extra.apply("padding"))));
      case "crossAttention" ->
          attention(
              (m, x) ->
                  m.forward(
                      x,
                      extra.apply("key"),
                      extra.apply("value"),
                      AttentionMask.of(extra.apply("mask"))));
      case "encoder" -> new TransformerEncoderLayer(4, 2, 6).eval();
      case "encoderNormFirst" ->
          new TransformerEncoderLayer(
              4,
              2,
              6,
              encoder
                  .withDropout(0)
                  .withActivation(Activation.gelu())
                  .withNormFirst(true)
                  .withBias(false)
                  .withCausal(true));
      default -> x -> loss(name, x, extra.apply("target"), extra);
    };
  }

  private static Layer attention(BiFunction<MultiheadAttention, Tensor, Tensor> call) {
    MultiheadAttention attention = new MultiheadAttention(4, 2);
    return new Layer() {
      @Override
      public Tensor forward(Tensor x) {
        return call.apply(attention, x);
      }

      @Override
      public Map<String, Parameter> namedParameters() {
        return attention.namedParameters();
      }
    };
  }

  private static Tensor loss(String name, Tensor x, Tensor target, Function<String, Tensor> extra) {
    ClassLossOptions options = ClassLossOptions.defaults();
    return switch (name) {
      case "crossEntropy" ->
          x.crossEntropy(
              target,
              options.withWeight(extra.apply("weight")).withIgnoreIndex(2).withLabelSmoothing(0.2));
      case "crossEntropySoft" ->
          x.crossEntropy(target, options.withWeight(extra.apply("weight")).withLabelSmoothing(0.1));
      case "crossEntropyIgnoring" -> x.crossEntropy(target, options);
      case "nll" ->
          x.nllLoss(
              target, options.withWeight(extra.apply("weight")).withReduction(LossReduction.NONE));
      case "bceWithLogits" ->
          x.binaryCrossEntropyWithLogits(target, extra.apply("weight"), LossReduction.MEAN);
      case "huber" -> x.huberLoss(target, 0.75, LossReduction.NONE);
      case "smoothL1" -> x.smoothL1Loss(target, 0.75, LossReduction.SUM);
      case "klDiv" -> x.klDiv(target, LossReduction.BATCH_MEAN);
      default -> throw new AssertionError("no layer for " + name);
    };
  }
}
