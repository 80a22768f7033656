package io.crypten4j.nn.onnx.internal.ops.attention;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;

/**
 * RotaryEmbedding, which turns pairs of each head's features by their position's angles. Positions
 * may be secret.
 */
public final class Rotations {
  private static final int POSITIONS = 3;

  private Rotations() {}

  public static void addTo(OperatorTable table) {
    table.add("RotaryEmbedding", Rotations::rotate);
  }

  private static Tensor rotate(Call call) {
    Tensor x = Heads.apart(call, call.input(0), "num_heads");
    long given = call.integer("rotary_embedding_dim", 0);
    long turned = given == 0 ? x.size(3) : given;
    if (turned < 0 || turned > x.size(3) || turned % 2 != 0) {
      throw new IllegalArgumentException(
          "it turns " + turned + " features; expected an even number of at most " + x.size(3));
    }
    int half = (int) turned / 2;
    boolean interleaved = NodeArguments.flag(call, "interleaved", false);
    Tensor first = interleaved ? x.slice(3, 0, 2 * half, 2) : x.narrow(3, 0, half);
    Tensor second = interleaved ? x.slice(3, 1, 2 * half, 2) : x.narrow(3, half, half);
    List<Tensor> angles = cosinesAndSines(call, first.shape());
    Tensor cos = angles.get(0);
    Tensor sin = angles.get(1);
    Tensor y =
        Tensor.stack(
                interleaved ? 4 : 3,
                first.mul(cos).sub(second.mul(sin)),
                first.mul(sin).add(second.mul(cos)))
            .flatten(3);
    if (turned < x.size(3)) {
      y = Tensor.cat(3, y, x.slice(3, 2 * half, x.size(3)));
    }
    return call.input(0).dim() == 3 ? Heads.together(y) : y;
  }

  private static List<Tensor> cosinesAndSines(Call call, Shape pairs) {
    List<Tensor> tables = List.of(call.input(1), call.input(2));
    for (Tensor table : tables) {
      int rank = call.hasInput(POSITIONS) ? 2 : 3;
      NodeArguments.requireRank(table, rank, rank);
      NodeArguments.requireLength("row of cosines or sines", table.size(-1), pairs.size(3));
    }
    if (call.hasInput(POSITIONS)) {
      Tensor positions = call.input(POSITIONS);
      NodeArguments.requireRank(positions, 2, 2);
      // One secret lookup serves both tables.
      tables =
          positions.isSecret()
              ? Tensor.stack(1, tables).take(positions, 0).unbind(2)
              : tables.stream().map(table -> table.take(positions, 0)).toList();
    }
    return tables.stream().map(table -> table.unsqueeze(1).expand(pairs)).toList();
  }
}
