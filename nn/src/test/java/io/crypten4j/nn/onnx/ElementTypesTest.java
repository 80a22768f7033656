package io.crypten4j.nn.onnx;

import static io.crypten4j.nn.onnx.internal.graph.ElementType.BFLOAT16;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.DOUBLE;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.FLOAT;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.FLOAT16;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.INT16;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.INT32;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.INT64;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.INT8;
import static io.crypten4j.nn.onnx.internal.graph.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Results keep to their ONNX element type: public floats round, and narrow integers wrap. */
class ElementTypesTest {
  private static final List<String> PARTIES = List.of("a", "b");

  @TempDir Path folder;

  /** A graph under construction, whose output is y. */
  private static final class Net {
    final GraphProto.Builder graph = GraphProto.newBuilder();

    Net input(String name, ElementType type) {
      graph
          .addInputBuilder()
          .setName(name)
          .getTypeBuilder()
          .getTensorTypeBuilder()
          .setElemType(type.code);
      return this;
    }

    Net constant(String name, ElementType type, Tensor values) {
      graph.addInitializer(Tensors.encode(name, values.plain(), type.code));
      return this;
    }

    /** Each is written as "output operator input...", with _ for an input that is left out. */
    Net nodes(String... nodes) {
      for (String node : nodes) {
        List<String> words = List.of(node.replace("_", "").split(" "));
        graph.addNode(
            NodeProto.newBuilder()
                .addOutput(words.get(0))
                .setOpType(words.get(1))
                .addAllInput(words.subList(2, words.size())));
      }
      return this;
    }

    /** Adds an attribute to the last node. */
    Net with(String name, AttributeProto.Builder value) {
      graph.getNodeBuilder(graph.getNodeCount() - 1).addAttribute(value.setName(name));
      return this;
    }

    Net with(String name, String text) {
      return with(name, AttributeProto.newBuilder().setS(ByteString.copyFromUtf8(text)));
    }

    Net with(String name, Net body, String... outputs) {
      return with(name, AttributeProto.newBuilder().setG(body.giving(outputs)));
    }

    Net cast(String output, String input, ElementType type) {
      return nodes(output + " Cast " + input)
          .with("to", AttributeProto.newBuilder().setI(type.code));
    }

    GraphProto.Builder giving(String... outputs) {
      List.of(outputs).forEach(name -> graph.addOutput(ValueInfoProto.newBuilder().setName(name)));
      return graph;
    }
  }

  private static Net from(ElementType type) {
    return new Net().input("x", type);
  }

  private OnnxModel load(Net net) throws IOException {
    ModelProto model =
        ModelProto.newBuilder()
            .setGraph(net.giving("y"))
            .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(19))
            .build();
    return OnnxModel.read(Files.write(folder.resolve("m.onnx"), model.toByteArray()));
  }

  private double[] run(Net net, Tensor x) throws IOException {
    return load(net).forward(x).plain().toDoubles();
  }

  private void assertPlainAndSecret(Net net, Tensor x, long... expected) throws IOException {
    OnnxModel model = load(net);
    String nodes = net.graph.getNodeList().stream().map(NodeProto::getOpType).toList().toString();
    assertThat(model.forward(x).plain().toLongs()).as(nodes).containsExactly(expected);
    Session.local(
        PARTIES,
        mpc ->
            assertThat(model.forward(Tensor.secret(mpc.party(0), x::plain)).reveal().toLongs())
                .as(nodes)
                .containsExactly(expected));
  }

  @Test
  void aSizeTimesAScaleIsRoundedBeforeItIsFloored() throws IOException {
    for (ElementType type : List.of(FLOAT, DOUBLE)) {
      Net net =
          from(FLOAT)
              .constant("k", type, Tensor.scalar(0.7f))
              .nodes("s Shape x")
              .cast("r", "s", type)
              .nodes("m Mul r k", "y Floor m");
      assertThat(run(net, Tensor.zeros(10))).containsExactly(type == FLOAT ? 7 : 6);
    }
  }

  @Test
  void aRelativePositionFallsInTheBucketThatFloatsGive() throws IOException {
    Net net =
        from(INT64)
            .constant("eight", FLOAT, Tensor.scalar(8))
            .constant("range", FLOAT, Tensor.scalar(Math.log(16)))
            .cast("r", "x", FLOAT)
            .nodes("d Div r eight", "l Log d", "q Div l range", "m Mul q eight")
            .cast("y", "m", INT64);
    assertThat(run(net, Tensor.ofLongs(15, 16, 32, 64))).containsExactly(1, 2, 4, 6);
  }

  @Test
  void halfPrecisionRoundsTiesToEvenAndOverflowsToInfinity() throws IOException {
    assertThat(run(from(FLOAT).cast("y", "x", FLOAT16), Tensor.of(2049, 2051, 65520, 1e-8)))
        .containsExactly(2048, 2052, Double.POSITIVE_INFINITY, 0);
    assertThat(run(from(FLOAT).cast("y", "x", BFLOAT16), Tensor.of(257, 259, -257.5)))
        .containsExactly(256, 260, -258);
    assertThat(run(from(FLOAT16).nodes("y Mul x x"), Tensor.of(47))).containsExactly(2208);
  }

  @Test
  void aPlainInputIsTakenAsItsDeclaredType() throws IOException {
    assertThat(run(from(FLOAT).nodes("y Identity x"), Tensor.of(0.1))).containsExactly(0.1f);
    assertThatThrownBy(() -> run(from(UINT8).nodes("y Identity x"), Tensor.ofLongs(255, 256)))
        .hasMessage("element 1 of the input 'x' does not fit its type, UINT8");
  }

  /** The expected values are ONNX Runtime's. */
  @Test
  void runningSumsRoundAtEachStep() throws IOException {
    Net range =
        from(FLOAT)
            .constant("start", FLOAT, Tensor.scalar(0))
            .constant("step", FLOAT, Tensor.scalar(0.1))
            .nodes("y Range start x step");
    assertThat(run(range, Tensor.scalar(1))).hasSize(10).endsWith(0.8000001f, 0.9000001f);
    Net sums = from(FLOAT).constant("axis", INT64, Tensor.scalar(0)).nodes("y CumSum x axis");
    assertThat(run(sums, Tensor.ones(10).mul(0.1))).endsWith(0.9000001f, 1.0000001f);
    Net sum = from(FLOAT).constant("one", FLOAT, Tensor.scalar(1)).nodes("y Sum x one one");
    assertThat(run(sum, Tensor.of(0x1p24))).containsExactly(0x1p24);
  }

  @Test
  void gradientsPassThroughTheRounding() throws IOException {
    OnnxModel model =
        load(from(FLOAT).constant("w", FLOAT, Tensor.of(0.7, 3e38)).nodes("y Mul x w"));
    Tensor x = Tensor.of(10, 4).withGrad();
    Tensor y = model.forward(x);
    assertThat(y.plain().toDoubles()).containsExactly(7, Double.POSITIVE_INFINITY);
    y.backward(Tensor.ones(2));
    assertThat(x.grad().orElseThrow().plain().toDoubles()).containsExactly(0.7f, 3e38f);
    assertThat(model.parameters().get(0).get().grad().orElseThrow().plain().toDoubles())
        .containsExactly(10, 4);
  }

  private static LongUnaryOperator javaCast(ElementType type) {
    return switch (type) {
      case INT8 -> v -> (byte) v;
      case UINT8 -> v -> Byte.toUnsignedLong((byte) v);
      case INT2 -> v -> v << 62 >> 62;
      case UINT2 -> v -> v & 3;
      case INT4 -> v -> v << 60 >> 60;
      case UINT4 -> v -> v & 15;
      case INT16 -> v -> (short) v;
      case UINT16 -> v -> (char) v;
      case INT32 -> v -> (int) v;
      case UINT32 -> v -> Integer.toUnsignedLong((int) v);
      default -> v -> v;
    };
  }

  /** Both ends of the type, and the values around zero. */
  private static long[] edges(ElementType type) {
    long half = 1L << (type.bits - 1);
    return LongStream.of(0, 1, -1, half, half - 1, half / 2 + 3).map(javaCast(type)).toArray();
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "UINT8", "INT16", "UINT16", "INT32", "UINT32"})
  void narrowIntegersWrap(ElementType type) throws IOException {
    long[] x = edges(type);
    long k = x[4];
    assertWraps(type, "y Add x x", LongStream.of(x).map(v -> v + v));
    assertWraps(type, "y Sub x k", LongStream.of(x).map(v -> v - k));
    assertWraps(type, "y Sub k x", LongStream.of(x).map(v -> k - v));
    assertWraps(type, "y Mul x x", LongStream.of(x).map(v -> v * v));
    assertWraps(type, "y Neg x", LongStream.of(x).map(v -> -v));
    assertWraps(type, "y Abs x", LongStream.of(x).map(Math::abs));
    assertWraps(type, "y Pow x three", LongStream.of(x).map(v -> v * v * v));
    assertWraps(type, "y Sum x x x", LongStream.of(x).map(v -> 3 * v));
    assertWraps(type, "y ReduceSum x", LongStream.of(LongStream.of(x).sum()));
    assertWraps(type, "y MatMul x x", LongStream.of(LongStream.of(x).map(v -> v * v).sum()));
    for (ElementType source : ElementType.values()) {
      if (source.name().contains("INT")) {
        long[] wide = edges(source);
        assertPlainAndSecret(
            from(source).cast("y", "x", type),
            Tensor.ofLongs(wide),
            LongStream.of(wide).map(javaCast(type)).toArray());
      }
    }
  }

  private void assertWraps(ElementType type, String node, LongStream exact) throws IOException {
    long[] x = edges(type);
    assertPlainAndSecret(
        from(type)
            .constant("k", type, Tensor.ofLongs(x[4]))
            .constant("three", INT64, Tensor.ofLongs(3))
            .nodes(node),
        Tensor.ofLongs(x),
        exact.map(javaCast(type)).toArray());
  }

  @Test
  void quotientsMeansAndRealsWrapToo() throws IOException {
    Net negated = from(INT8).constant("k", INT8, Tensor.ofLongs(-1)).nodes("y Div x k");
    assertPlainAndSecret(negated, Tensor.ofLongs(-128, 5), -128, -5);
    assertPlainAndSecret(
        from(INT32).nodes("y ReduceMean x"),
        Tensor.ofLongs(2_000_000_000, 2_000_000_001, 7),
        -98_322_429);
    assertPlainAndSecret(from(FLOAT).cast("y", "x", UINT8), Tensor.of(300.75, -1.5), 44, 255);
  }

  @Test
  void theTypeIsFollowedThroughGeneratorsAndChoices() throws IOException {
    Net net =
        from(INT64)
            .nodes("s Shape x", "k ConstantOfShape s")
            .with(
                "value",
                AttributeProto.newBuilder()
                    .setT(Tensors.encode("", Tensor.ofLongs(200).plain(), UINT8.code)))
            .nodes("n CastLike x k", "c Less n k", "w Where c k n", "y Add w w");
    assertPlainAndSecret(net, Tensor.ofLongs(256 + 3, 256 + 201), 144, 146);
    Net range =
        from(INT16)
            .constant("a", INT16, Tensor.scalar(200))
            .constant("b", INT16, Tensor.scalar(201))
            .nodes("r Range a b a", "y Mul r x");
    assertPlainAndSecret(range, Tensor.ofLongs(200), 40_000 - 65_536);
  }

  @Test
  void theTypeIsFollowedIntoSubgraphsAndOutOfThem() throws IOException {
    Net body = new Net().nodes("next Add v v");
    List.of("i", "go", "v").forEach(name -> body.graph.addInputBuilder().setName(name));
    Net loop =
        from(UINT8)
            .constant("n", INT64, Tensor.scalar(2))
            .nodes("l Loop n _ x")
            .with("body", body, "go", "next")
            .nodes("y Add l x");
    assertPlainAndSecret(loop, Tensor.ofLongs(60, 100), 44, 244);
    Net choice =
        from(UINT8)
            .nodes("c Equal x x", "b If c")
            .with("then_branch", new Net().nodes("t Mul x x"), "t")
            .with("else_branch", new Net().nodes("e Identity x"), "e")
            .nodes("y Add b b");
    assertPlainAndSecret(choice, Tensor.ofLongs(20), 32);
  }

  @Test
  void whatCannotLeaveItsTypeCostsNoMoreThanInSixtyFourBits() throws IOException {
    assertThat(bytesToRun(UINT8, "y Identity w")).isEqualTo(bytesToRun(INT64, "y Identity w"));
    assertThat(bytesToRun(UINT8, "y Add w w"))
        .isGreaterThan(bytesToRun(INT64, "y Add w w"))
        .isLessThan(bytesToRun(UINT8, "y Sum w w"));
  }

  private long bytesToRun(ElementType type, String last) throws IOException {
    OnnxModel model =
        load(
            from(type)
                .constant("k", type, Tensor.scalar(7))
                .nodes("t Transpose x", "m Max t k", "a Abs m", "d Div a k", "c Less d x")
                .cast("b", "c", type)
                .nodes("o Where c b x")
                .cast("w", "o", type == UINT8 ? INT16 : type)
                .nodes(last));
    return Session.localResults(
            PARTIES,
            mpc -> {
              model.forward(Tensor.secret(mpc.party(0), () -> Tensor.arange(64))).reveal();
              return mpc.cost().bytes();
            })
        .get("a");
  }

  @Test
  void alignedCornersStayCornersUnderAScaleThatGivesNoWholeSize() throws IOException {
    Net net =
        from(FLOAT)
            .constant("scales", FLOAT, Tensor.of(1.5))
            .nodes("y Resize x _ scales")
            .with("mode", "linear")
            .with("coordinate_transformation_mode", "align_corners");
    assertThat(run(net, Tensor.of(0, 3, 6)))
        .containsExactly(new double[] {0, 2, 4, 6}, within(1e-6));
  }
}
