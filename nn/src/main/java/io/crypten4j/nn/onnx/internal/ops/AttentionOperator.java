package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * ONNX's Attention. A cache is only joined with its new rows and then viewed, so what was opened of
 * it stays so.
 */
public final class AttentionOperator {
  private static final int PAST_KEYS = 4;
  private static final int PAST_VALUES = 5;
  private static final int SCORES = 3;

  /** The softmax along the last dimension of scores that nothing masks or caps. */
  @FunctionalInterface
  public interface Softmax {
    /**
     * Takes the products of queries and keys, {@code [batch, heads, queries, keys]}, not yet
     * scaled.
     */
    Tensor of(Tensor products, double scale);
  }

  private AttentionOperator() {}

  static void addTo(OperatorTable table) {
    table.addMultiple(
        "Attention",
        call ->
            apply(call, (products, scale) -> scaled(products, scale).softmax(-1), Tensor::matmul));
  }

  /**
   * The node's outputs. The given softmax is used unless a mask or a cap has an effect, or the node
   * gives out its scores.
   *
   * @param matmul multiplies by the keys and by the values, which are its second operand
   */
  public static List<Tensor> apply(Call call, Softmax unmasked, BinaryOperator<Tensor> matmul) {
    if (call.hasInput(PAST_KEYS) != call.hasInput(PAST_VALUES)) {
      throw new IllegalArgumentException("it has only one of past_key and past_value");
    }
    Tensor queries = Heads.apart(call, call.input(0), "q_num_heads");
    Tensor keys = withPast(call, 1, PAST_KEYS);
    Tensor values = withPast(call, 2, PAST_VALUES);
    Tensor rows = Heads.grouped(queries, keys, values);
    Shape shape = queries.shape().with(3, keys.size(2));
    AttentionMask mask =
        new AttentionMask(
            call, shape, call.hasInput(PAST_KEYS) ? call.input(PAST_KEYS).size(2) : 0);
    Tensor products = matmul.apply(rows, keys.transpose(2, 3)).reshape(shape);
    double scale = call.real("scale", 1 / Math.sqrt(queries.size(3)));
    double cap = call.real("softcap", 0);

    List<Tensor> outputs = new ArrayList<>(List.of(keys, values));
    Tensor probabilities;
    if (shape.numel() == 0) {
      probabilities = products;
      outputs.add(products);
    } else if (mask.isIdle() && !(cap > 0) && !call.wantsOutput(SCORES)) {
      probabilities = unmasked.of(products, scale);
    } else {
      Tensor scores = scaled(products, scale);
      Tensor capped = cap > 0 ? scores.div(cap).tanh().mul(cap) : scores;
      Tensor masked = mask.applyTo(capped);
      probabilities = softmaxOrZeros(masked);
      outputs.add(stage(call, List.of(scores, capped, masked, probabilities)));
    }
    Tensor weights = probabilities.reshape(rows.shape().with(3, keys.size(2)));
    Tensor y = matmul.apply(weights, values).reshape(shape.with(3, values.size(3)));
    outputs.add(0, call.input(0).dim() == 3 ? Heads.together(y) : y);
    return outputs;
  }

  private static Tensor withPast(Call call, int position, int past) {
    Tensor fresh = Heads.apart(call, call.input(position), "kv_num_heads");
    return call.hasInput(past) ? Tensor.cat(2, call.input(past), fresh) : fresh;
  }

  private static Tensor scaled(Tensor products, double scale) {
    return scale == 1 ? products : products.mul(scale);
  }

  /** A row that is masked everywhere gives zeros, as a secret one does by itself. */
  private static Tensor softmaxOrZeros(Tensor scores) {
    if (scores.isSecret()) {
      return scores.softmax(-1);
    }
    Tensor open = scores.amax(new int[] {3}, true).ne(Double.NEGATIVE_INFINITY);
    return scores.keep(open).softmax(-1).keep(open);
  }

  private static Tensor stage(Call call, List<Tensor> stages) {
    long mode = call.integer("qk_matmul_output_mode", 0);
    if (mode < 0 || mode >= stages.size()) {
      throw new IllegalArgumentException(
          "its qk_matmul_output_mode is " + mode + "; expected 0 to 3");
    }
    return stages.get((int) mode);
  }
}
