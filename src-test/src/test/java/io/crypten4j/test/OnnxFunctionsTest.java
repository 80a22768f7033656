package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.FunctionProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.OperatorSetIdProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model's own functions are written out, unless that would not end or not fit. */
class OnnxFunctionsTest {
  @TempDir Path folder;

  /** From the input a, and b if it is given, to the last node's output. */
  private static FunctionProto.Builder function(String name, OnnxGraph body) {
    return FunctionProto.newBuilder()
        .setDomain("own")
        .setName(name)
        .addInput("a")
        .addInput("b")
        .addOutput(body.graph.getOutput(0).getName())
        .addAllNode(body.graph.getNodeList());
  }

  private static FunctionProto.Builder function(String name, String... nodes) {
    return function(name, new OnnxGraph(nodes));
  }

  private OnnxModel read(OnnxGraph graph, List<FunctionProto.Builder> functions)
      throws IOException {
    Path file = graph.input("x", ElementType.FLOAT).write(folder);
    ModelProto.Builder model = ModelProto.parseFrom(Files.readAllBytes(file)).toBuilder();
    model.addOpsetImportBuilder().setDomain("own").setVersion(99);
    functions.forEach(model::addFunctions);
    return OnnxModel.read(Files.write(file, model.build().toByteArray()));
  }

  private static double[] run(OnnxModel model) {
    return model.forward(Tensor.of(-4, 2)).plain().toDoubles();
  }

  private void assertRefused(String cause, List<FunctionProto.Builder> functions) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(new OnnxGraph("y own.F0 x"), functions))
        .withMessageContaining(cause);
  }

  @Test
  void attributesPassThroughNestedCallsOrTakeTheirDefaults() throws IOException {
    FunctionProto.Builder inner =
        function(
            "Inner",
            new OnnxGraph("y LeakyRelu a")
                .with("y", "alpha", each -> each.setRefAttrName("slope")));
    inner.addAttributeProtoBuilder().setName("slope").setF(0.5f);
    FunctionProto.Builder outer =
        function(
            "Outer",
            new OnnxGraph("x own.Inner a", "y Add x a")
                .with("x", "slope", each -> each.setRefAttrName("given")));
    OnnxModel model =
        read(
            new OnnxGraph("a own.Outer x given=0.25", "b own.Outer x", "y Concat a b axis=0"),
            List.of(outer, inner));
    assertThat(run(model)).containsExactly(-5, 4, -6, 4);
  }

  @Test
  void overloadsOmittedInputsAndOutputsThatAreInputs() throws IOException {
    OnnxGraph graph = new OnnxGraph("a,same own.F x", "b own.F x", "y Concat a same b axis=0");
    graph.graph.getNodeBuilder(1).setOverload("negative");
    OnnxModel model =
        read(
            graph,
            List.of(
                function("F", "n Neg a", "y Clip n b").addOutput("a"),
                function("F", "y Mul a a").setOverload("negative")));
    assertThat(run(model)).containsExactly(4, -2, -4, 2, 16, 4);
  }

  @Test
  void aFunctionsSubgraphsAndConstantsAreItsOwnAndStaySecret() throws IOException {
    OnnxGraph body =
        new OnnxGraph("s ReduceSum a keepdims=0", "c Cast s to=9", "y If c")
            .with("y", "then_branch", new OnnxGraph("t Mul a x").real("x", 1.75))
            .with("y", "else_branch", new OnnxGraph("t Identity a"));
    OnnxModel model = read(new OnnxGraph("t own.F x", "y own.F t"), List.of(function("F", body)));
    assertThat(run(model)).containsExactly(-12.25, 6.125);
    assertThat(model.disclosures()).isEmpty();
  }

  @Test
  void recursionAndMalformedFunctionsAreRefused() {
    assertRefused(
        "'F0' calls itself", List.of(function("F0", "y own.F1 a"), function("F1", "y own.F0 a")));
    assertRefused("'F0' twice", List.of(function("F0", "y Neg a"), function("F0", "y Abs a")));
    assertRefused("uses the tensor 'x'", List.of(function("F0", "y Neg x")));
    assertRefused(
        "more inputs", List.of(function("F0", "y own.F1 a a a"), function("F1", "y Neg a")));
    assertRefused("not supported: own.F1", List.of(function("F0", "y own.F1 a")));
    assertRefused(
        "Softmax means something else",
        List.of(
            function("F0", "y Softmax a")
                .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(11))));
  }

  /** Each function calls the next so many times, and the last has this body. */
  private static List<FunctionProto.Builder> chain(int length, int calls, OnnxGraph last) {
    List<FunctionProto.Builder> functions = new ArrayList<>();
    for (int i = 1; i <= length; i++) {
      String next = " own.F" + i;
      functions.add(
          calls == 1
              ? function("F" + (i - 1), "y" + next + " a")
              : function("F" + (i - 1), "t" + next + " a", "y" + next + " t"));
    }
    functions.add(function("F" + length, last));
    return functions;
  }

  @Test
  void functionsThatWouldNotFitAreRefused() {
    assertRefused("more than 1000000 nodes", chain(60, 2, new OnnxGraph("y Neg a")));
    assertRefused("nested more than 64 deep", chain(5000, 1, new OnnxGraph("y Neg a")));
    OnnxGraph large =
        new OnnxGraph("w Constant", "y Add a w")
            .with(
                "w",
                "value",
                each -> each.setT(Tensors.encode("", Tensor.ones(1 << 16).plain(), 1)));
    assertRefused("times the room of its file", chain(14, 2, large));
  }
}
