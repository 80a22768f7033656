package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.OptionalInt;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * A table with a vector for each integer, which starts standard normal. A secret integer costs a
 * product with the whole table, and reads zeros if it is out of bounds.
 */
public final class Embedding extends AbstractLayer {
  private final Parameter weight;
  private final OptionalInt paddingIndex;

  /** A table of so many vectors of this length. */
  public Embedding(int count, int length) {
    this(count, length, new Random());
  }

  /** A table whose initial values come from the generator. */
  public Embedding(int count, int length, RandomGenerator random) {
    this(count, length, OptionalInt.empty(), random);
  }

  /** A table in which the padding's vector starts as zeros and gets no gradient. */
  public Embedding(int count, int length, int paddingIndex, RandomGenerator random) {
    this(
        count,
        length,
        OptionalInt.of(
            Require.that(
                paddingIndex >= 0 && paddingIndex < count,
                "Embedding: the padding index",
                paddingIndex,
                "0 to " + (count - 1))),
        random);
  }

  private Embedding(int count, int length, OptionalInt paddingIndex, RandomGenerator random) {
    this.paddingIndex = paddingIndex;
    Tensor initial = Tensor.randn(Shape.of(Require.sizes("Embedding", count, length)), random);
    this.weight = parameter("weight", initial.keep(learntRows(count)));
  }

  /** The table, of shape {@code [count, length]}. */
  public Parameter weight() {
    return weight;
  }

  @Override
  public Tensor forward(Tensor input) {
    Tensor table = weight.get();
    if (paddingIndex.isPresent() && table.requiresGrad()) {
      table = table.where(learntRows(table.size(0)), table.detach());
    }
    return input.embedding(table);
  }

  private Tensor learntRows(int count) {
    return Tensor.arange(count).ne(paddingIndex.orElse(-1)).unsqueeze(1);
  }
}
