package io.crypten4j.nn.onnx.internal.ops.attention;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import java.util.ArrayList;
import java.util.List;

/**
 * LinearAttention and CausalConvWithState, which carry a state of fixed size in place of a cache.
 */
public final class LinearRecurrences {
  private static final int STATE = 3;
  private static final int DECAY = 4;
  private static final int RATE = 5;

  private LinearRecurrences() {}

  public static void addTo(OperatorTable table) {
    table.addMultiple("LinearAttention", LinearRecurrences::attend);
    table.addMultiple("CausalConvWithState", LinearRecurrences::convolve);
  }

  private static List<Tensor> attend(Call call) {
    String rule =
        NodeArguments.choice(call, "update_rule", "gated_delta", "linear", "gated", "delta");
    if (rule.contains("gated") != call.hasInput(DECAY)
        || rule.contains("delta") != call.hasInput(RATE)) {
      throw new IllegalArgumentException(
          "its update_rule is '"
              + rule
              + "'; only the gated rules take decay, only the delta rules beta, and they need them");
    }
    Tensor queries = Heads.apart(call, call.input(0), "q_num_heads");
    Tensor keys = Heads.apart(call, call.input(1), "kv_num_heads");
    Tensor values = Heads.apart(call, call.input(2), "kv_num_heads");
    int length = keys.size(2);
    NodeArguments.requireLength("sequence of queries", queries.size(2), length);
    TensorSequence.requireLength(length);
    Tensor state = initial(call, keys.shape().with(2, keys.size(3)).with(3, values.size(3)));
    Tensor kept =
        call.hasInput(DECAY)
            ? Heads.apart(call, call.input(DECAY), "kv_num_heads").exp().expand(keys.shape())
            : null;
    Tensor rates =
        call.hasInput(RATE)
            ? call.input(RATE).transpose(1, 2).unsqueeze(3).expand(keys.shape().with(3, 1))
            : null;
    Shape step = queries.shape().with(2, 1).with(3, values.size(3));
    List<Tensor> outputs = new ArrayList<>(List.of(Tensor.full(step.with(2, 0), 0)));
    for (int time = 0; time < length; time++) {
      Tensor key = keys.narrow(2, time, 1);
      Tensor value = values.narrow(2, time, 1);
      Tensor rows = Heads.grouped(queries.narrow(2, time, 1), key, value);
      if (kept != null) {
        state = state.mul(kept.select(2, time).unsqueeze(3));
      }
      if (rates != null) {
        value = value.sub(key.matmul(state)).mul(rates.narrow(2, time, 1));
      }
      state = state.add(key.transpose(2, 3).matmul(value));
      outputs.add(rows.matmul(state).reshape(step));
    }
    double scale = call.real("scale", 0);
    return List.of(
        Heads.together(Tensor.cat(2, outputs))
            .mul(scale == 0 ? 1 / Math.sqrt(keys.size(3)) : scale),
        state);
  }

  private static Tensor initial(Call call, Shape shape) {
    if (!call.hasInput(STATE)) {
      return Tensor.full(shape, 0);
    }
    if (!call.input(STATE).shape().equals(shape)) {
      throw new IllegalArgumentException(
          "its past_state has shape " + call.input(STATE).shape() + "; expected " + shape);
    }
    return call.input(STATE);
  }

  private static List<Tensor> convolve(Call call) {
    Tensor x = call.input(0);
    Tensor weight = call.input(1);
    NodeArguments.requireRank(x, 3, 3);
    NodeArguments.requireRank(weight, 3, 3);
    NodeArguments.requireLength("weight's first dimension", weight.size(0), x.size(1));
    int reach = weight.size(2) - 1;
    Tensor all = Tensor.cat(2, initial(call, x.shape().with(2, reach)), x);
    Tensor y =
        all.conv1d(weight, call.optionalInput(2), ConvOptions.defaults().withGroups(x.size(1)));
    boolean linear =
        NodeArguments.choice(call, "activation", "none", "silu", "swish").equals("none");
    return List.of(linear ? y : y.silu(), all.narrow(2, x.size(2), reach));
  }
}
