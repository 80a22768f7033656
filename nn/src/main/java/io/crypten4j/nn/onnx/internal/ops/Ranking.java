package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Ranked;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.Call;
import java.util.List;

/** The positions of the largest and the smallest elements. */
final class Ranking {
  private Ranking() {}

  static void addTo(Table table) {
    table.add("ArgMax", call -> position(call, true));
    table.add("ArgMin", call -> position(call, false));
    table.addMultiple("TopK", Ranking::top, 1);
  }

  private static Tensor position(Call call, boolean largest) {
    int axis = Arguments.axis(call, call.input(0).dim(), 0);
    boolean last = Arguments.flag(call, "select_last_index", false);
    boolean keep = Arguments.flag(call, "keepdims", true);
    Tensor x = last ? call.input(0).flip(axis) : call.input(0);
    Tensor found = largest ? x.argmax(axis, keep) : x.argmin(axis, keep);
    return last ? found.neg().add(x.size(axis) - 1) : found;
  }

  private static List<Tensor> top(Call call) {
    Tensor x = call.input(0);
    int k = Math.toIntExact(call.opset() < 10 ? call.integer("k") : Arguments.integer(call, 1));
    Ranked top =
        x.topk(k, Arguments.axis(call, x.dim(), -1), Arguments.flag(call, "largest", true));
    return call.wantsOutput(1) ? List.of(top.values(), top.indices()) : List.of(top.values());
  }
}
