package io.crypten4j.data.internal.export;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.nn.spi.OnnxForm.Graph;

/** Writes plain trees with standard operators, which also run on secrets. */
final class TreeExport {
  private static final int FLOAT = 1;

  private TreeExport() {}

  /** Every node is tested. A leaf is reached if all tests on the way to it agree. */
  static String write(Graph out, Trees trees, String x) {
    int nodes = trees.thresholds().size(1);
    int leaves = nodes + 1;
    double[] turns = new double[nodes * leaves];
    double[] lefts = new double[leaves];
    for (int leaf = 0; leaf < leaves; leaf++) {
      for (int node = nodes + leaf; node > 0; node = (node - 1) / 2) {
        boolean left = node % 2 == 1;
        turns[(node - 1) / 2 * leaves + leaf] = left ? 1 : -1;
        lefts[leaf] += left ? 1 : 0;
      }
    }
    String inputs = out.constant("trees.inputs", trees.inputs().to(DType.INT));
    String below =
        out.node(
            "Less",
            out.nodeWith("axis", 1, "Gather", x, inputs),
            out.constant("trees.thresholds", trees.thresholds()));
    String agreement =
        out.node(
            "MatMul",
            out.nodeWith("to", FLOAT, "Cast", below),
            out.constant("trees.turns", Tensor.of(turns, Shape.of(nodes, leaves))));
    String reached =
        out.node("Greater", agreement, out.constant("trees.lefts", Tensor.of(lefts).sub(0.5)));
    return out.node(
        "MatMul",
        out.node("Flatten", out.nodeWith("to", FLOAT, "Cast", reached)),
        out.constant("trees.leaves", trees.leaves().reshape(-1, trees.leaves().size(2))));
  }
}
