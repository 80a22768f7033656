package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.management.ThreadMXBean;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every operator that can grow a tensor refuses one past the limit, before it takes the room. */
class OnnxSizeLimitTest {
  private static final int N = 1 << 15;
  private static final long MOST_BYTES = 128 << 20;

  /** Views, which take no room, of one element of the input. */
  private static final Map<String, long[]> OPERANDS =
      Map.ofEntries(
          Map.entry("column", new long[] {N, 1}),
          Map.entry("row", new long[] {1, N}),
          Map.entry("vector", new long[] {N}),
          Map.entry("half", new long[] {1 << 27}),
          Map.entry("stack", new long[] {N, 1, 1}),
          Map.entry("square", new long[] {1, 128, 128}),
          Map.entry("tokens", new long[] {1, N, 1}),
          Map.entry("line", new long[] {1, 1, N}),
          Map.entry("dot", new long[] {1, 1, 1, 1}),
          Map.entry("image", new long[] {1, 1, 512, 512}),
          Map.entry("gates1", new long[] {1, 1024, 1}),
          Map.entry("gates3", new long[] {1, 3 * 1024, 1}),
          Map.entry("gates4", new long[] {1, 4 * 1024, 1}),
          Map.entry("state1", new long[] {1, 1024, 1024}),
          Map.entry("state3", new long[] {1, 3 * 1024, 1024}),
          Map.entry("state4", new long[] {1, 4 * 1024, 1024}),
          Map.entry("steps", new long[] {1024, 512, 1}));

  @TempDir Path folder;

  private static Stream<String> nodes() {
    Stream<String> broadcasts =
        Stream.of(
                "Add",
                "Sub",
                "Mul",
                "Div",
                "Mod",
                "Pow",
                "Equal",
                "Less",
                "LessOrEqual",
                "Greater",
                "GreaterOrEqual",
                "Sum",
                "Mean",
                "Max",
                "Min",
                "PRelu",
                "MatMul",
                "Gemm")
            .map(operator -> operator + " column " + (operator.equals("Pow") ? "twos" : "row"));
    return Stream.concat(
        broadcasts,
        Stream.of(
            "And flags across",
            "Or flags across",
            "Xor flags across",
            "Div indices places",
            "BitwiseAnd indices places",
            "BitwiseOr indices places",
            "BitwiseXor indices places",
            "MatMulInteger indices places",
            "com.microsoft.QLinearAdd indices two - places two - two",
            "com.microsoft.QGemm indices two - places two -",
            "SequenceConstruct half half half",
            "Attention tokens tokens tokens q_num_heads=1 kv_num_heads=1",
            "LinearAttention line line line q_num_heads=1 kv_num_heads=1 update_rule=linear",
            "Where flags row row",
            "MatMul stack line",
            "Gemm column one row",
            "Einsum vector vector equation=i,j->ij",
            "Einsum vector vector vector vector equation=i,j,i,j->",
            "Concat half half half axis=0",
            "Pad one pads",
            "Pad one pads x",
            "Pad half more x",
            "Pad one pads mode=edge",
            "Pad one pads mode=wrap",
            "Expand column wide",
            "Expand one huge",
            "Tile one huge",
            "Tile column wide",
            "ConstantOfShape huge",
            "Range zero far step",
            "OneHot indices depth pair",
            "OneHot indices most pair",
            "Gather row indices",
            "GatherND row indices",
            "Resize one - - huge",
            "Resize one - scales",
            "Resize row - - longer mode=linear",
            "Resize row - - flat",
            "Upsample one - scales",
            "Conv line stack",
            "Conv dot dot pads=20000,20000,20000,20000",
            "Conv dot dot pads=20000,20000,20000,20000 strides=20000,20000",
            "ConvTranspose image dot strides=64,64",
            "ConvTranspose dot dot output_shape=32768,32768",
            "MaxPool image kernel_shape=128,128",
            "AveragePool image kernel_shape=128,128",
            "AveragePool dot kernel_shape=20000,20000 pads=19999,19999,19999,19999",
            "AveragePool line kernel_shape=1000000000 pads=500000000,500000000",
            "LRN square size=20000",
            "LayerNormalization column row",
            "RMSNormalization column row",
            "RNN steps gates1 state1",
            "GRU steps gates3 state3",
            "LSTM steps gates4 state4",
            "Loop depth -"));
  }

  @TestFactory
  Stream<DynamicTest> eachOperatorIsRefusedByName() {
    return nodes()
        .map(
            node ->
                dynamicTest(
                    node,
                    () -> {
                      OnnxModel model = graph(node).read(folder);
                      assertRefused(model, Tensor.of(1));
                      Programs.run(mpc -> assertRefused(model, Programs.secret(mpc, 1)));
                    }));
  }

  private static OnnxGraph graph(String node) {
    List<String> nodes =
        new ArrayList<>(
            List.of(
                "one Expand x unit",
                "flags Cast column to=9",
                "across Cast row to=9",
                "whole Cast x to=7",
                "none Sub whole whole",
                "indices Expand none column_",
                "places Expand whole row_",
                "twos Expand two row_"));
    OPERANDS.keySet().forEach(name -> nodes.add(name + " Expand x " + name + "_"));
    nodes.add("y " + node);
    OnnxGraph graph =
        new OnnxGraph(nodes.toArray(String[]::new))
            .input("x", ElementType.FLOAT)
            .integers("unit", 1, 1)
            .integers("huge", N, N)
            .integers("wide", 1, N)
            .integers("longer", 1, N + 1)
            .integers("flat", 1 << 27, 4)
            .integers("pads", 0, 0, N, N)
            .integers("more", 1 << 27, 1)
            .integer("zero", 0)
            .integer("far", 1L << 29)
            .integer("step", 1)
            .integer("depth", N)
            .integer("most", 1 << 27)
            .real("two", 2)
            .reals("pair", Tensor.of(0, 1))
            .reals("scales", Tensor.of(N, N));
    OPERANDS.forEach((name, sizes) -> graph.integers(name + "_", sizes));
    if (node.startsWith("Loop")) {
      OnnxGraph body =
          new OnnxGraph("again Identity going")
              .input("trip", ElementType.INT64)
              .input("going", ElementType.BOOL);
      body.graph.addOutputBuilder().setName("half");
      graph.with("y", "body", body);
    }
    return graph;
  }

  private static void assertRefused(OnnxModel model, Tensor x) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThatThrownBy(() -> Tensor.noGrad(() -> model.forward(x)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("'the_y'", "at most 268435456 elements");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Concat @ @ axis=0", "Tile @ twice"})
  void aTensorThatKeepsDoublingIsRefusedBeforeItGrows(String doubling) {
    List<String> nodes = new ArrayList<>(List.of("t0 Relu x"));
    for (int i = 0; i < 28; i++) {
      nodes.add("d" + i + " " + doubling.replace("@", "t" + i));
      nodes.add("t" + (i + 1) + " Add d" + i + " x");
    }
    nodes.add("y " + doubling.replace("@", "t28"));
    OnnxModel model =
        new OnnxGraph(nodes.toArray(String[]::new))
            .input("x", ElementType.FLOAT)
            .integers("twice", 2)
            .read(folder);
    assertRefused(model, Tensor.of(1));
    Programs.run(mpc -> assertRefused(model, Programs.secret(mpc, 1)));
  }

  @Test
  void theLimitEndsWithTheNode() {
    OnnxModel model = graph("Add column row").read(folder);
    assertRefused(model, Tensor.of(1));
    assertThat(Tensor.ones(1).expand(N, N).numel()).isEqualTo(N * N);
  }
}
