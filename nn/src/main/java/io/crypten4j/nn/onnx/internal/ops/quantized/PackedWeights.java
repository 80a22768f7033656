package io.crypten4j.nn.onnx.internal.ops.quantized;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * ONNX Runtime's MatMulNBits: reals times weights of a few bits, which are packed in bytes and have
 * a scale for each block.
 */
public final class PackedWeights {
  public static final int BIAS = 5;

  private static final int ZEROS = 3;
  private static final int GROUPS = 4;

  private PackedWeights() {}

  public static void addTo(OperatorTable table) {
    table.add(
        "MatMulNBits",
        call -> IntegerProducts.withBias(call, BIAS, call.input(0).matmul(matrix(call))));
  }

  /** The reals that the node multiplies by, with a column for each result. */
  public static Tensor matrix(Call call) {
    long bits = call.integer("bits", 4);
    long block = call.integer("block_size");
    if (!Set.of(2L, 4L, 8L).contains(bits) || block < 1 || call.hasInput(GROUPS)) {
      throw new IllegalArgumentException(
          "expected 2, 4 or 8 bits, a positive block_size and no g_idx");
    }
    Shape shape = NodeArguments.shape(call.integer("N"), call.integer("K"));
    int columns = shape.size(0);
    int blocks = (int) -Math.floorDiv(-shape.size(1), block);
    Tensor integers =
        unpacked(call.integerInput(1), (int) bits).reshape(columns, blocks, Math.toIntExact(block));
    Tensor zeros = Tensor.ofLongs(1L << (bits - 1));
    if (call.hasInput(ZEROS)) {
      Tensor given = call.input(ZEROS);
      zeros =
          (given.dtype() == DType.REAL ? given : unpacked(given, (int) bits))
              .reshape(columns, -1, 1)
              .narrow(1, 0, blocks);
    }
    Grid grid = new Grid(call.input(2).reshape(columns, blocks, 1), zeros);
    return grid.dequantize(integers).flatten(1).narrow(1, 0, shape.size(1)).t();
  }

  /** The fields of each byte along a new last dimension, the lowest first. */
  private static Tensor unpacked(Tensor bytes, int bits) {
    long mask = (1L << bits) - 1;
    BinarySharedTensor binary = bytes.isSecret() ? bytes.shared().toBinary() : null;
    List<Tensor> fields = new ArrayList<>();
    for (int low = 0; low < Byte.SIZE; low += bits) {
      fields.add(
          Tensor.of(
              binary == null
                  ? ((Plain) bytes.plain())
                      .zipWords(
                          Plain.integer(low),
                          bytes.shape(),
                          DType.INT,
                          (word, by) -> (word >> by) & mask)
                  : binary.shiftRightUnsigned(low).and(Plain.integer(mask)).toArithmetic()));
    }
    return Tensor.stack(-1, fields);
  }
}
