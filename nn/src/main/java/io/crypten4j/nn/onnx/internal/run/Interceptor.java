package io.crypten4j.nn.onnx.internal.run;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Stands between a program and the nodes of its main graph, and may run them in other ways. */
@FunctionalInterface
public interface Interceptor {
  Interceptor NONE = (node, call, scope, ordinary) -> ordinary.get();

  /** The node's results. The ordinary form reads its inputs from the scope, as that is then. */
  List<Tensor> run(
      NodeProto node, Call call, Map<String, Tensor> scope, Supplier<List<Tensor>> ordinary);
}
