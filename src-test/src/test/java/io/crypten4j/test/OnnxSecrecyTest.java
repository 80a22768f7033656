package io.crypten4j.test;

import static io.crypten4j.test.OnnxMarkers.INTEGER;
import static io.crypten4j.test.OnnxMarkers.LARGE;
import static io.crypten4j.test.OnnxMarkers.REAL;
import static io.crypten4j.test.OnnxMarkers.SETUP;
import static io.crypten4j.test.OnnxMarkers.SMALL;
import static io.crypten4j.test.OnnxMarkers.TEXT;
import static io.crypten4j.test.OnnxMarkers.WEIGHTS;
import static io.crypten4j.test.OnnxMarkers.WIDE;
import static io.crypten4j.test.OnnxMarkers.assertNoMarkerInRunsOf;
import static io.crypten4j.test.OnnxMarkers.of;
import static io.crypten4j.test.OnnxMarkers.tapped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.test.OnnxMarkers.Case;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Markers in a secret model's constants reach no other member, and the results stay right. */
class OnnxSecrecyTest {
  private static final Tensor X = Tensor.of(0.5, -1.25, 2, 3.5).reshape(1, 4);
  private static final Tensor IDS = Tensor.ofLongs(2, 0, 3, 1).reshape(1, 4);

  @TempDir Path folder;

  private static Stream<Case> forms() {
    return Stream.of(
        of("scalar", new OnnxGraph("y Mul x w").real("w", REAL)),
        of(
            "double",
            new OnnxGraph("v Cast w to=1", "y Mul x v")
                .constant("w", ElementType.DOUBLE, Tensor.scalar(REAL))),
        of("intercept", new OnnxGraph("y Add x w").reals("w", Tensor.of(LARGE))),
        of("intercept beyond the range", new OnnxGraph("y Add x w").reals("w", Tensor.of(WIDE))),
        of(
            "small factor",
            new OnnxGraph("b Mul x v", "y Mul b w").real("w", SMALL).real("v", LARGE)),
        of("divisor", new OnnxGraph("y Div x w").real("w", REAL)),
        of("bounds", new OnnxGraph("y Clip x v w").real("v", REAL).real("w", WIDE)),
        of("exponent", new OnnxGraph("a Abs x", "y Pow a w").reals("w", Tensor.of(REAL))),
        of("exponents", new OnnxGraph("y Pow x w").reals("w", Tensor.of(REAL, 3, 0, 2))),
        of(
            "value_float",
            new OnnxGraph("w Constant", "y Mul x w").with("w", "value_float", a -> a.setF(REAL))),
        of(
            "value_floats",
            new OnnxGraph("w Constant", "y Mul x w")
                .with("w", "value_floats", a -> a.addFloats(REAL))),
        of(
            "value_int",
            new OnnxGraph("w Constant", "y Add ids w")
                .with("w", "value_int", a -> a.setI(INTEGER))),
        of(
            "value_ints",
            new OnnxGraph("w Constant", "y Mul ids w")
                .with("w", "value_ints", a -> a.addInts(INTEGER))),
        of(
            "fill",
            new OnnxGraph("s Shape x", "w ConstantOfShape s", "y Mul x w")
                .with("w", "value", a -> a.setT(Tensors.encode("", PlainTensor.of(REAL), 1)))),
        of("integer table", new OnnxGraph("y Gather w ids").integers("w", INTEGER, -19, 12, 7)),
        of(
            "index table",
            new OnnxGraph("i Gather v ids", "y Gather w i")
                .integers("v", 3, -4, 1, 1)
                .reals("w", WEIGHTS)),
        of("chosen features", new OnnxGraph("y Gather x w axis=1").integers("w", 3, 0, 2)),
        of("chosen feature", new OnnxGraph("y Gather x w axis=1").integer("w", 2)),
        of(
            "booleans",
            new OnnxGraph("n Neg x", "y Where w x n")
                .constant("w", ElementType.BOOL, Tensor.ofLongs(1, 0, 0, 1))),
        of(
            "wrapping",
            new OnnxGraph("i Cast ids to=6", "y Mul i w")
                .constant("w", ElementType.INT32, Tensor.ofLongs(INTEGER))),
        of(
            "hash",
            new OnnxGraph("h Mul ids w", "y Mod h v").integer("w", INTEGER).integer("v", 1009)),
        of(
            "offset of positions",
            new OnnxGraph("s Size x", "p Add s w", "y Add ids p").integer("w", INTEGER)),
        of(
            "bias that is no mask",
            new OnnxGraph("s Add x w", "y Softmax s").reals("w", Tensor.of(0, -LARGE, 0, 0))),
        of(
            "temperature",
            new OnnxGraph("t Transpose x", "p MatMul t x", "s Mul p w", "y Softmax s")
                .real("w", REAL)),
        of(
            "norm",
            new OnnxGraph(
                    "b Mul x u",
                    "q Mul b b",
                    "s ReduceSum q",
                    "m Mul s v",
                    "g Add m w",
                    "r Sqrt g",
                    "y Div b r")
                .real("u", LARGE)
                .real("v", REAL)
                .real("w", SMALL)),
        of(
            "logarithm of a chosen class",
            new OnnxGraph("b Mul x u", "p Softmax b", "c Gather p w axis=1", "y Log c")
                .real("u", 5)
                .integer("w", 1)));
  }

  private static Stream<Case> otherUses() {
    OnnxGraph plus = new OnnxGraph("t Add x k").real("k", REAL);
    OnnxGraph reshaped = new OnnxGraph("t Reshape x k").integers("k", 1, 4);
    OnnxGraph body =
        new OnnxGraph("again Identity going")
            .input("trip", ElementType.INT64)
            .input("going", ElementType.BOOL)
            .input("sum", ElementType.FLOAT)
            .real("k", REAL);
    body.graph.addNodeBuilder().setOpType("Add").addInput("sum").addInput("k").addOutput("next");
    body.graph.addOutputBuilder().setName("next");
    return Stream.of(
        of(
            "only its shape is read",
            new OnnxGraph("s Shape w", "r Reshape x s", "y Mul r w").reals("w", WEIGHTS)),
        of(
            "factor that also scales positions",
            new OnnxGraph(
                    "s Size x", "f Cast s to=1", "p Mul f w", "n Floor p", "m Mul x w", "y Add m n")
                .real("w", REAL)),
        of(
            "setting of a dead node",
            new OnnxGraph("i Cast w to=7", "d Tile x i", "y Mul x w").reals("w", WEIGHTS)),
        of("unread setting", new OnnxGraph("y Dropout x w").real("w", REAL)),
        of("unused initializer", new OnnxGraph("y Relu x").integer("w", INTEGER)),
        of(
            "unused attributes",
            new OnnxGraph("y Softmax x")
                .with("y", "axis", a -> a.setI(1).setF(REAL).setS(ByteString.copyFromUtf8(TEXT)))
                .with("y", TEXT, a -> a.setI(INTEGER))
                .with("y", "idle", new OnnxGraph("t Identity k").real("k", LARGE))),
        of("names", named(new OnnxGraph("y Mul x " + TEXT).real(TEXT, REAL))),
        of(
            "branches that share names",
            new OnnxGraph("s ReduceSum x keepdims=0", "c Greater s v", "y If c")
                .real("v", LARGE)
                .with("y", "then_branch", reshaped)
                .with("y", "else_branch", plus)),
        of("loop", new OnnxGraph("y Loop n - x").integer("n", 3).with("y", "body", body)));
  }

  private static Stream<Case> attributesAndFactors() {
    return Stream.of(
        of("bound in an attribute", new OnnxGraph("y Clip x min=-1.0 max=" + REAL)),
        of("slope in an attribute", new OnnxGraph("y LeakyRelu x alpha=" + REAL)),
        of(
            "factors in attributes",
            new OnnxGraph("y Gemm x x w transA=1 alpha=" + REAL + " beta=" + LARGE)
                .reals("w", WEIGHTS)),
        of(
            "product of numbers beyond the range",
            new OnnxGraph("p Mul v w", "y Add x p").real("v", 1e5).real("w", LARGE)),
        of(
            "factor beyond the range",
            new OnnxGraph("p Mul v w", "y Mul p x").real("v", 1e5).real("w", -LARGE)),
        of(
            "large factor of a large value",
            new OnnxGraph("b Mul x v", "y Mul b w").real("v", 1e5).real("w", LARGE)));
  }

  private static Stream<Case> newerOperators() {
    return Stream.of(
        of("slope of a swish", new OnnxGraph("y Swish x alpha=" + REAL)),
        of(
            "attention's scale",
            new OnnxGraph("q Reshape x s", "y Attention q q q scale=" + REAL)
                .integers("s", 1, 1, 2, 2)),
        of(
            "attention's bias",
            new OnnxGraph("q Reshape x s", "y Attention q q q w")
                .integers("s", 1, 1, 4, 1)
                .reals("w", WEIGHTS)),
        of(
            "linear attention's scale",
            new OnnxGraph(
                    "q Reshape x s",
                    "y LinearAttention q q q q_num_heads=1 kv_num_heads=1 update_rule=linear scale="
                        + REAL)
                .integers("s", 1, 2, 2)),
        of(
            "chosen positions",
            new OnnxGraph("q Reshape x s", "t Transpose v", "y RotaryEmbedding q t t w")
                .integers("s", 1, 1, 2, 2)
                .reals("v", WEIGHTS.reshape(1, 4))
                .constant("w", ElementType.INT64, Tensor.ofLongs(3, 0).reshape(1, 2))),
        of("scale and zero point", quantized("y DequantizeLinear q w v")),
        of(
            "quantised slope",
            quantized("y com.microsoft.QLinearLeakyRelu q w v w v alpha=" + REAL)),
        of(
            "quantised product's factor",
            quantized("y com.microsoft.QGemm q w v q w v transB=1 alpha=" + REAL)),
        of(
            "quantised bias",
            new OnnxGraph("b DequantizeLinear u w", "y Add x b")
                .constant("u", ElementType.INT32, Tensor.ofLongs(INTEGER))
                .real("w", SMALL)),
        of("bit mask", new OnnxGraph("y BitwiseXor ids w").integer("w", INTEGER)),
        of(
            "element of a sequence",
            new OnnxGraph(
                    "s SequenceConstruct x w",
                    "n SequenceLength s",
                    "i Sub n one",
                    "e SequenceAt s i",
                    "y Mul x e")
                .integer("one", 1)
                .real("w", REAL)));
  }

  private static OnnxGraph quantized(String last) {
    return new OnnxGraph("q QuantizeLinear x w v", last)
        .real("w", REAL)
        .constant("v", ElementType.UINT8, Tensor.ofLongs(77).reshape());
  }

  private static OnnxGraph named(OnnxGraph model) {
    model
        .graph
        .setName(TEXT)
        .getOutputBuilder(0)
        .getTypeBuilder()
        .getTensorTypeBuilder()
        .getShapeBuilder()
        .addDimBuilder()
        .setDimParam(TEXT);
    return model;
  }

  @TestFactory
  Stream<DynamicTest> noConstantIsSentInTheClear() {
    return Stream.of(forms(), otherUses(), attributesAndFactors(), newerOperators())
        .flatMap(cases -> cases)
        .map(
            each ->
                dynamicTest(
                    each.name(),
                    () -> {
                      OnnxModel plain = each.graph().read(folder);
                      assertThat(plain.disclosures()).doesNotContainKeys("u", "v", "w");
                      assertRightAndSecret(plain);
                    }));
  }

  private static void assertRightAndSecret(OnnxModel plain) {
    assertNoMarkerInRunsOf(() -> sentForARightResult(plain));
  }

  private static List<byte[]> sentForARightResult(OnnxModel plain) {
    List<byte[]> sent = new CopyOnWriteArrayList<>();
    PlainTensor got =
        SETUP
            .run(
                inner -> tapped(inner, sent),
                mpc -> {
                  OnnxModel model = OnnxModel.secretFrom(mpc.party(0), () -> plain);
                  assertThat(model.disclosures()).isEqualTo(plain.disclosures());
                  Map<String, Tensor> inputs =
                      Map.of(
                          "x",
                          Tensor.secret(mpc.party(1), X::plain),
                          "ids",
                          Tensor.secret(mpc.party(1), IDS::plain));
                  return Tensor.noGrad(() -> model.run(inputs).get("y").reveal());
                })
            .get(1);
    PlainTensor wanted = plain.run(Map.of("x", X, "ids", IDS)).get("y").plain();
    assertThat(got.shape()).isEqualTo(wanted.shape());
    assertThat(got.dtype()).isEqualTo(wanted.dtype());
    for (int i = 0; i < got.shape().numel(); i++) {
      double value = wanted.toDoubles()[i];
      double room = wanted.dtype() == DType.REAL ? 2e-3 + 1e-7 * Math.abs(value) : 0;
      assertThat(got.toDoubles()[i])
          .isCloseTo(value, within(room + (Math.abs(value) < 100 ? room * Math.abs(value) : 0)));
    }
    return sent;
  }

  @Test
  void aConstantInTheClearIsFound() {
    byte[] word =
        ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(Math.round(REAL * 65536.0))
            .array();
    assertThatThrownBy(() -> assertNoMarkerInRunsOf(() -> List.of(word)))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void rolesDiscloseTheirLiteralsAndNothingElse() {
    OnnxModel plain =
        of(
                "roles",
                new OnnxGraph(
                        "q Pow x two",
                        "m ReduceMean q",
                        "g Add m epsilon",
                        "r Sqrt g",
                        "n Div x r",
                        "a Mul n two",
                        "l LeakyRelu a alpha=0.25",
                        "b Mul l w",
                        "c Greater ids k",
                        "s Where c b masked",
                        "p Gather s order axis=1",
                        "f Reshape p shape",
                        "y Softmax f")
                    .real("two", 2)
                    .real("epsilon", 1e-6)
                    .reals("w", WEIGHTS)
                    .integer("k", 0)
                    .real("masked", Double.NEGATIVE_INFINITY)
                    .integers("order", 3, 1, 0)
                    .integers("shape", -1))
            .graph()
            .read(folder);
    assertThat(plain.disclosures())
        .containsOnlyKeys("two", "epsilon", "masked", "shape", "the_l.alpha");
    assertThat(plain.namedParameters()).containsOnlyKeys("w");
    assertRightAndSecret(plain);
  }

  @Test
  void aMaskDisclosesItsPatternOnlyIfThatIsCausal() {
    for (double masked : new double[] {-1e4, -1e9, -Float.MAX_VALUE, Double.NEGATIVE_INFINITY}) {
      OnnxModel edges = masked(Tensor.of(0, masked, masked, 0));
      assertThat(edges.disclosures()).containsOnlyKeys("w");
      assertThat(edges.disclosures().get("w").toDoubles()).containsExactly(masked);
      assertRightAndSecret(edges);
      OnnxModel causal = masked(Tensor.of(0, masked, 0, 0));
      assertThat(causal.disclosures().get("w").toDoubles()).containsExactly(0, masked, 0, 0);
    }
  }

  private OnnxModel masked(Tensor mask) {
    OnnxGraph graph =
        new OnnxGraph("a,b Split x axis=1 num_outputs=2", "s Add a w", "y Softmax s")
            .reals("w", mask.reshape(2, 2));
    return of("mask", graph).graph().read(folder);
  }

  @Test
  void aModelInsideAnotherLayerTurnsSecretAndPlainWithIt() {
    Path file = new OnnxGraph("y Mul x w").input("x", ElementType.FLOAT).real("w", 2).write(folder);
    SETUP.run(
        mpc -> {
          Layer outer = Sequential.of(OnnxModel.read(file)).secret(mpc.party(0));
          assertThat(outer.forward(X).isSecret()).isTrue();
          return assertThat(outer.reveal().forward(X).plain()).isEqualTo(X.mul(2).plain());
        });
  }

  @Test
  void gradientsPassASecretFactor() {
    OnnxModel plain =
        new OnnxGraph("m Mul x w", "s Mul m v", "y Mul s u")
            .input("x", ElementType.FLOAT)
            .reals("w", WEIGHTS)
            .real("v", 1000.5)
            .real("u", 0.125)
            .read(folder);
    SETUP.run(
        mpc -> {
          OnnxModel model = OnnxModel.secretFrom(mpc.party(0), () -> plain);
          model.forward(X).sum().backward();
          return assertThat(model.parameters().get(0).grad().orElseThrow().reveal().toDoubles())
              .containsExactly(X.mul(1000.5 * 0.125).plain().toDoubles(), within(0.05));
        });
  }
}
