package io.crypten4j.nn.onnx.internal.call;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.resources.SizeLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An ONNX sequence: tensors whose number is public. */
public final class TensorSequence {
  /** Each insertion copies the list, so a loop that never stops inserting must be ended early. */
  public static final int MAX_LENGTH = 1 << 15;

  private final List<Tensor> elements;
  private final long numel;

  private TensorSequence(List<Tensor> elements, long numel) {
    requireLength(elements.size());
    SizeLimit.check(numel);
    this.elements = elements;
    this.numel = numel;
  }

  static TensorSequence of(List<Tensor> elements) {
    return new TensorSequence(
        List.copyOf(elements), elements.stream().mapToLong(Tensor::numel).sum());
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
