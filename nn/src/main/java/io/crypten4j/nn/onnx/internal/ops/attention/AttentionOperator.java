package io.crypten4j.nn.onnx.internal.ops.attention;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.ArrayList;
import java.util.List;

/**
 * ONNX's Attention. A cache is only joined with its new rows and then viewed, so what was opened of
 * it stays so.
 */
public final class AttentionOperator {
  private static final int PAST_KEYS = 4;
  private static final int PAST_VALUES = 5;
  private static final int SCORES = 3;

  /** The steps that decoding takes in other forms. */
  public interface Steps {
    default Tensor extend(Tensor past, Tensor fresh) {
      return Tensor.cat(2, past, fresh);
    }

    /** The second operand is the keys or the values. The product may be left unrounded. */
    default Tensor matmul(Tensor a, Tensor b) {
      return a.matmul(b);
    }

    default Tensor scores(Tensor products, double scale) {
      return scale == 1 ? products : products.mul(scale);
    }

    /** Along the last dimension, of scores that nothing masks or caps. */
    default Tensor softmax(Tensor products, double scale) {
      return scores(products, scale).softmax(-1);
    }
  }

  private AttentionOperator() {}

  public static void addTo(OperatorTable table) {
    table.addMultiple("Attention", call -> apply(call, new Steps() {}));
  }

  public static List<Tensor> apply(Call call, Steps steps) {
    if (call.hasInput(PAST_KEYS) != call.hasInput(PAST_VALUES)) {
      throw new IllegalArgumentException("it has only one of past_key and past_value");
    }
    Tensor queries = Heads.apart(call, call.input(0), "q_num_heads");
    Tensor keys = withPast(call, 1, PAST_KEYS, steps);
    Tensor values = withPast(call, 2, PAST_VALUES, steps);
    Tensor rows = Heads.grouped(queries, keys, values);
    Shape shape = queries.shape().with(3, keys.size(2));
    ScoreMask mask =
        new ScoreMask(call, shape, call.hasInput(PAST_KEYS) ? call.input(PAST_KEYS).size(2) : 0);
    Tensor products = steps.matmul(rows, keys.transpose(2, 3)).reshape(shape);
    double scale = call.real("scale", 1 / Math.sqrt(queries.size(3)));
    double cap = call.real("softcap", 0);

    List<Tensor> outputs = new ArrayList<>(List.of(keys, values));
    Tensor probabilities;
    if (shape.numel() == 0) {
      probabilities = products;
      outputs.add(products);
    } else if (mask.isIdle() && !(cap > 0) && !call.wantsOutput(SCORES)) {
      probabilities = steps.softmax(products, scale);
    } else {
      Tensor scores = steps.scores(products, scale);
      Tensor capped = cap > 0 ? scores.div(cap).tanh().mul(cap) : scores;
      Tensor masked = mask.applyTo(capped);
      probabilities = softmaxOrZeros(masked);
      outputs.add(stage(call, List.of(scores, capped, masked, probabilities)));
    }
    Tensor weights = probabilities.reshape(rows.shape().with(3, keys.size(2)));
    Tensor y = steps.matmul(weights, values).reshape(shape.with(3, values.size(3)));
    outputs.add(0, call.input(0).dim() == 3 ? Heads.together(y) : y);
    return outputs;
  }

  private static Tensor withPast(Call call, int position, int past, Steps steps) {
    Tensor fresh = Heads.apart(call, call.input(position), "kv_num_heads");
    return call.hasInput(past) ? steps.extend(call.input(past), fresh) : fresh;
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
