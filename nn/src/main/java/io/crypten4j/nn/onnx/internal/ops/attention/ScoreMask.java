package io.crypten4j.nn.onnx.internal.ops.attention;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.Attention;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * What an Attention node hides from each query, and adds to its scores. A public part that changes
 * nothing is left out.
 */
final class ScoreMask {
  private static final int MASK = 3;
  private static final int LENGTHS = 6;

  private final Shape scores;

  /** Booleans that are true where a key is hidden, and reals to add. */
  private final List<Tensor> parts = new ArrayList<>();

  /**
   * For scores of {@code [batch, heads, queries, keys]}, of which so many keys came from a cache.
   */
  ScoreMask(Call call, Shape scores, int past) {
    this.scores = scores;
    if (call.hasInput(MASK)) {
      addGiven(call.input(MASK), call.opset());
    }
    Tensor keys = Tensor.arange(scores.size(3));
    Tensor first = Tensor.ofLongs(past);
    if (call.hasInput(LENGTHS)) {
      if (past > 0) {
        throw new IllegalArgumentException("it has both nonpad_kv_seqlen and past_key");
      }
      NodeArguments.requireLength("nonpad_kv_seqlen", call.input(LENGTHS).numel(), scores.size(0));
      Tensor lengths = call.input(LENGTHS).reshape(scores.size(0), 1, 1, 1);
      add(keys.ge(lengths));
      // The queries are the last of the keys that are no padding.
      first = lengths.sub(scores.size(2));
    }
    long behind = window(call, "left_window_size");
    long ahead =
        NodeArguments.flag(call, "is_causal", false) ? 0 : window(call, "right_window_size");
    if (behind >= 0 || ahead >= 0) {
      Tensor distances = keys.sub(Tensor.arange(scores.size(2)).unsqueeze(1));
      if (ahead >= 0) {
        add(distances.gt(first.add(ahead)));
      }
      if (behind >= 0) {
        add(distances.lt(first.sub(behind)));
      }
    }
  }

  private static long window(Call call, String attribute) {
    long size = call.integer(attribute, -1);
    if (size < -1) {
      throw new IllegalArgumentException(
          "its " + attribute + " is " + size + "; expected at least -1");
    }
    return Math.min(size, Integer.MAX_VALUE);
  }

  /**
   * A short mask hides the keys beyond its end. Before opset 24, one of a single column is
   * broadcast.
   */
  private void addGiven(Tensor given, int opset) {
    Tensor mask = given.dtype() == DType.BOOL ? given.logicalNot() : given;
    int keys = scores.size(3);
    if (mask.dim() > 0 && mask.size(-1) < keys && (opset >= 24 || mask.size(-1) != 1)) {
      add(Tensor.arange(keys).ge(mask.size(-1)));
      mask = mask.pad(0, keys - mask.size(-1));
    }
    if (!Shapes.broadcast("the scores and the mask", scores, mask.shape()).equals(scores)) {
      throw Shapes.mismatch("the scores and the mask", scores, given.shape(), "do not fit");
    }
    add(mask);
  }

  private void add(Tensor part) {
    if (part.isSecret()
        || part.requiresGrad()
        || DoubleStream.of(part.plain().toDoubles()).anyMatch(each -> each != 0)) {
      parts.add(part);
    }
  }

  boolean isIdle() {
    return parts.isEmpty();
  }

  Tensor applyTo(Tensor given) {
    Tensor biased =
        parts.stream().filter(part -> part.dtype() != DType.BOOL).reduce(given, Tensor::add);
    return parts.stream()
        .filter(part -> part.dtype() == DType.BOOL)
        .reduce(Tensor::logicalOr)
        .map(hidden -> Attention.masked(biased, hidden))
        .orElse(biased);
  }
}
