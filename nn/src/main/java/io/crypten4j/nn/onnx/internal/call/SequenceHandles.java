package io.crypten4j.nn.onnx.internal.call;

import io.crypten4j.autograd.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * The sequences of one run of a graph. A scope holds only tensors, so a sequence stands there as a
 * handle, which is known by its identity.
 */
public final class SequenceHandles {
  /**
   * An entry lasts as long as some scope holds its handle, or a loop would keep every list that it
   * has made.
   */
  private final Map<Tensor, TensorSequence> byHandle = new WeakHashMap<>();

  public Tensor handle(TensorSequence sequence) {
    Tensor handle = Tensor.zeros(0);
    byHandle.put(handle, sequence);
    return handle;
  }

  /** The handle of a new sequence. */
  public Tensor of(List<Tensor> elements) {
    return handle(TensorSequence.of(onlyTensors(elements)));
  }

  public Optional<TensorSequence> behind(Tensor value) {
    return Optional.ofNullable(byHandle.get(value));
  }

  /** A copy of a subgraph's results, none of which may be a sequence. */
  public List<Tensor> onlyTensors(List<Tensor> values) {
    if (values.stream().anyMatch(byHandle::containsKey)) {
      throw new IllegalArgumentException("its body gives a sequence; expected a tensor");
    }
    return List.copyOf(values);
  }
}
