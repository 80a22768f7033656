package io.crypten4j.nn.onnx.internal.call;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * An ONNX sequence: tensors whose number is public. A scope holds only tensors, so a sequence
 * stands there as a handle, which is known by its identity.
 */
public final class TensorSequence {
  /** Each insertion copies the list, so a loop that never stops inserting must be ended early. */
  public static final int MAX_LENGTH = 1 << 15;

  /** An entry lasts as long as some scope holds its handle. */
  private static final Map<Tensor, TensorSequence> BY_HANDLE =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final List<Tensor> elements;
  private final long numel;

  private TensorSequence(List<Tensor> elements, long numel) {
    requireLength(elements.size());
    SizeLimit.check(numel);
    this.elements = elements;
    this.numel = numel;
  }

  public static TensorSequence of(List<Tensor> elements) {
    return new TensorSequence(
        onlyTensors(elements), elements.stream().mapToLong(Tensor::numel).sum());
  }

  public static Optional<TensorSequence> behind(Tensor value) {
    return Optional.ofNullable(BY_HANDLE.get(value));
  }

  /** A copy of a subgraph's results, none of which may be a sequence. */
  public static List<Tensor> onlyTensors(List<Tensor> values) {
    if (values.stream().anyMatch(BY_HANDLE::containsKey)) {
      throw new IllegalArgumentException("its body gives a sequence; expected a tensor");
    }
    return List.copyOf(values);
  }

  public static void requireLength(long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "it needs a sequence of " + length + " tensors; at most " + MAX_LENGTH + " are allowed");
    }
  }

  public static IllegalArgumentException refusedAsOutput(String name) {
    return new IllegalArgumentException(
        "the output '" + name + "' is a sequence; a model's outputs must be tensors");
  }

  public Tensor handle() {
    Tensor handle = Tensor.zeros(0);
    BY_HANDLE.put(handle, this);
    return handle;
  }

  public List<Tensor> elements() {
    return Collections.unmodifiableList(elements);
  }

  public int length() {
    return elements.size();
  }

  public TensorSequence with(int position, Tensor element) {
    List<Tensor> longer = new ArrayList<>(elements);
    longer.add(position, element);
    return new TensorSequence(longer, numel + element.numel());
  }

  public TensorSequence without(int position) {
    List<Tensor> shorter = new ArrayList<>(elements);
    int removed = shorter.remove(position).numel();
    return new TensorSequence(shorter, numel - removed);
  }
}
