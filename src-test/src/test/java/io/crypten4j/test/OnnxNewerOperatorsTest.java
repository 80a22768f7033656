package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The domains, gradients, costs and refusals of the operators that reference cases alone do not
 * settle.
 */
class OnnxNewerOperatorsTest {
  private static final Settings SIMULATED = Settings.defaults().withProtocol(Protocol.SIMULATE);

  @TempDir Path folder;

  private record Curve(String operator, DoubleUnaryOperator function, double... ends) {}

  private static Stream<Curve> curves() {
    return Stream.of(
        new Curve("Tan", Math::tan, -1.5707, 1.57, 1.5709, 4.7124, -1000.5, 123456.7),
        new Curve("Atan", Math::atan, -1e9, -1, 1.0001, 7, 4e4),
        new Curve("Asin", Math::asin, -1, -0.999999, 0.99, 0.99999, 1),
        new Curve("Acos", Math::acos, -1, -0.999999, 0.99, 0.99999, 1),
        new Curve("Sinh", Math::sinh, -21, -5, 12, 21),
        new Curve("Cosh", Math::cosh, -21, -5, 12, 21),
        new Curve(
            "Asinh",
            x -> Math.signum(x) * Math.log(Math.abs(x) + Math.hypot(x, 1)),
            -1e9,
            -300,
            5,
            4e4,
            1e9),
        new Curve("Acosh", x -> Math.log(x + Math.sqrt(x * x - 1)), 1, 1.000001, 1.001, 4e4, 1e9),
        new Curve("Atanh", x -> Math.log((1 + x) / (1 - x)) / 2, -0.999999, -0.999, 0.99, 0.99999),
        new Curve("Swish", x -> x / (1 + Math.exp(-x)), -1e4, -9, 20, 1e4));
  }

  private OnnxModel model(String... nodes) {
    return new OnnxGraph(nodes).opset(27).input("x", ElementType.DOUBLE).read(folder);
  }

  private static double[] middle(Curve curve) {
    double shift = curve.operator.equals("Acosh") ? 2 : 0;
    return IntStream.rangeClosed(-9, 9).mapToDouble(i -> shift + i / 10.0).toArray();
  }

  private static void assertClose(
      Tensor actual, double[] points, DoubleUnaryOperator function, double share) {
    double[] values = actual.reveal().toDoubles();
    for (int i = 0; i < points.length; i++) {
      double wanted = function.applyAsDouble(points[i]);
      assertThat(values[i])
          .as("at %s", points[i])
          .isCloseTo(wanted, within(share * (1 + Math.abs(wanted))));
    }
  }

  private static void checkCurve(
      Curve curve, OnnxModel model, Function<double[], Tensor> input, double share) {
    double[] points =
        DoubleStream.concat(DoubleStream.of(middle(curve)), DoubleStream.of(curve.ends)).toArray();
    assertClose(model.forward(input.apply(points)), points, curve.function, share);
    Tensor x = input.apply(middle(curve)).withGrad();
    model.forward(x).sum().backward();
    assertClose(
        x.grad().orElseThrow(),
        middle(curve),
        at ->
            (curve.function.applyAsDouble(at + 1e-6) - curve.function.applyAsDouble(at - 1e-6))
                / 2e-6,
        2 * share);
  }

  private void checkSecretCurve(Curve curve, Protocol protocol, int parties) {
    OnnxModel model = model("y " + curve.operator + " x");
    Programs.run(
        parties,
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          checkCurve(curve, model, points -> Programs.secret(mpc, points), 3e-4);
          return true;
        });
  }

  @TestFactory
  Stream<DynamicTest> aFunctionAndItsGradientAreRightOverItsDomain() {
    return curves()
        .map(
            curve ->
                dynamicTest(
                    curve.operator,
                    () -> {
                      checkCurve(curve, model("y " + curve.operator + " x"), Tensor::of, 1e-8);
                      checkSecretCurve(curve, Protocol.SIMULATE, 2);
                    }));
  }

  @Tag("long")
  @TestFactory
  Stream<DynamicTest> soTheyAreUnderEachProtocol() {
    return curves()
        .map(
            curve ->
                dynamicTest(
                    curve.operator,
                    () -> {
                      for (Protocol protocol : Protocol.values()) {
                        checkSecretCurve(curve, protocol, protocol == Protocol.TWO_PARTY ? 2 : 3);
                      }
                    }));
  }

  @Test
  void outsideItsDomainASecretGivesTheNearestEnd() {
    Programs.simulate(
        mpc -> {
          Programs.assertNear(
              model("y Asin x").forward(Programs.secret(mpc, -1e6, 1.5)),
              -Math.PI / 2,
              Math.PI / 2);
          Programs.assertNear(model("y Acosh x").forward(Programs.secret(mpc, -1e6, 0.5)), 0, 0);
          Programs.assertNear(
              model("y Atanh x").forward(Programs.secret(mpc, -1)), -50 - Math.log(2) / 2);
        });
  }

  @Test
  void aGradientPassesStraightThroughQuantisationButNotThroughSaturation() {
    OnnxModel model =
        new OnnxGraph("q QuantizeLinear x s z", "y DequantizeLinear q s z")
            .input("x", ElementType.FLOAT)
            .real("s", 0.1)
            .constant("z", ElementType.UINT8, Tensor.ofLongs(10))
            .read(folder);
    Programs.run(
        2,
        SIMULATED,
        mpc -> {
          Tensor x = Programs.secret(mpc, -3, -0.26, 0.72, 40).withGrad();
          Tensor y = OnnxModel.secretFrom(mpc.party(0), () -> model).forward(x);
          y.mul(3).sum().backward();
          assertThat(y.reveal().toDoubles())
              .containsExactly(new double[] {-1, -0.3, 0.7, 24.5}, within(1e-4));
          return assertThat(x.grad().orElseThrow().reveal().toDoubles())
              .containsExactly(new double[] {0, 3, 3, 0}, within(1e-4));
        });
  }

  @Test
  void attentionHasTheGradientOfItsSpelledOutForm() {
    Tensor values = Tensor.randn(Shape.of(1, 2, 3, 4), new SplittableRandom(1));
    Tensor plain = values.withGrad();
    plain.scaledDotProductAttention(plain, plain, true).square().sum().backward();
    OnnxModel model = model("y Attention x x x is_causal=1");
    Programs.run(
        2,
        SIMULATED,
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(0), values::plain).withGrad();
          model.forward(x).square().sum().backward();
          return assertThat(x.grad().orElseThrow().reveal().toDoubles())
              .containsExactly(plain.grad().orElseThrow().plain().toDoubles(), within(5e-3));
        });
  }

  private long bytesOfAttention(String node, Tensor mask, int cached) {
    OnnxModel model =
        new OnnxGraph(node)
            .opset(24)
            .input("q", ElementType.FLOAT)
            .input("x", ElementType.FLOAT)
            .input("cache", ElementType.FLOAT)
            .input("m", ElementType.BOOL)
            .read(folder);
    return Programs.run(
        2,
        SIMULATED,
        mpc -> {
          Function<Shape, Tensor> secret =
              shape ->
                  Tensor.of(
                      Precision.rounded(Value.of(Programs.secret(mpc, Tensor.full(shape, 0.125)))));
          Map<String, Tensor> inputs =
              Map.of(
                  "q",
                  secret.apply(Shape.of(1, 16, 1, 512)),
                  "x",
                  secret.apply(Shape.of(1, 1, 1, 512)),
                  "cache",
                  secret.apply(Shape.of(1, 1, cached, 512)),
                  "m",
                  mask);
          inputs.get("cache").mul(inputs.get("x")).sum().reveal();
          long before = mpc.cost().bytes();
          model.run(inputs).get("y").reveal();
          return mpc.cost().bytes() - before;
        });
  }

  /**
   * There are over 1,024 scores, since the test of a smaller product opens the residues of its
   * operands.
   */
  @Test
  void attentionPaysNeitherForAnIdleMaskNorForAnOpenCache() {
    String bare = "y Attention q x x - cache cache";
    Tensor all = Tensor.ones(65).to(DType.BOOL);
    long bytes = bytesOfAttention(bare, all, 64);
    assertThat(bytesOfAttention("y Attention q x x m cache cache is_causal=1", all, 64))
        .isEqualTo(bytes);
    assertThat(bytesOfAttention(bare, all, 128) - bytes)
        .as("64 more rows")
        .isLessThan(64 * 512 * Long.BYTES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "y com.microsoft.Attention x x x | not supported: com.microsoft.Attention",
        "y QLinearAdd x | not supported: QLinearAdd",
        "y Cast x to=17 | FLOAT8E4M3FN",
        "y BitCast x to=6 | DOUBLE and INT32 differ in width",
        "y BitwiseNot x | expected integers",
        "y Attention x x x q_num_heads=3 kv_num_heads=1 | q_num_heads is 3",
        "y Attention x x x q_num_heads=2 kv_num_heads=1 | do not fit as heads",
        "y Attention x x x - x q_num_heads=1 kv_num_heads=1 | only one of past_key and past_value",
        "y RotaryEmbedding x x x num_heads=1 rotary_embedding_dim=3 | expected an even number",
        "y TensorScatter x x axis=0 | cannot be the batch's",
        "y LinearAttention x x x | update_rule is 'gated_delta'",
        "y QuantizeLinear x x | expected one number or [2]",
        "y DequantizeLinear x x block_size=1 | expected integers",
        "y SplitToSequence x | the output 'y' is a sequence",
        "s SplitToSequence x;y Relu s | 's' is a sequence; expected a tensor",
        "y SequenceLength x | 'x' is a tensor; expected a sequence",
        "s SplitToSequence x;n Size x;y SequenceAt s n | position 8 is outside a sequence of 1",
        "s SequenceEmpty;y ConcatFromSequence s axis=0 | its sequence is empty"
      })
  void aMalformedNodeIsRefusedByItsCause(String nodes, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model(nodes.split(";")).forward(Tensor.ones(1, 2, 4)))
        .withMessageContaining(cause);
  }

  @Test
  void aSequenceAndAnOpsetHaveLimits() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                model("s SplitToSequence x", "y SequenceLength s")
                    .forward(Tensor.ones(1).expand(1 << 27)))
        .withMessageContaining("at most 32768");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new OnnxGraph("y Relu x").input("x", ElementType.FLOAT).opset(28).read(folder))
        .withMessageContaining("from 9 to 27");
  }
}
