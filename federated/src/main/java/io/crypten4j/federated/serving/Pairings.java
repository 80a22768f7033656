package io.crypten4j.federated.serving;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.CodedModel;
import io.crypten4j.nn.spi.OnnxAccess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Counts the answers in an answer, for a model that pairs rows. Shapes alone cannot tell 100 rows
 * of 100 classes from 100 rows against 100 others, so the owner runs its plain model on one made-up
 * row of each input, and sees how often that answer fits into the real one.
 */
final class Pairings {
  private static final int MAX_REMEMBERED = 256;

  private final Terms terms;
  private final CodedModel model;

  /** The outputs' shapes by the inputs', and nothing where the model does not run. */
  private final Map<List<Shape>, Optional<List<Shape>>> tried = new HashMap<>();

  Pairings(Terms terms, OnnxModel model) {
    this.terms = terms;
    this.model = OnnxAccess.coded(model);
  }

  synchronized long count(List<ServingShape> query, List<Shape> outputs) {
    List<Shape> inputs = query.stream().map(ServingMessages::shape).toList();
    return outputsFor(shrunk(inputs, Integer.MAX_VALUE), inputs, outputs)
        .or(() -> outputsFor(shrunk(inputs, 1), inputs, outputs))
        .map(
            least ->
                IntStream.range(0, outputs.size())
                    .mapToLong(i -> count(least.get(i), outputs.get(i)))
                    .max()
                    .orElse(0))
        .orElseGet(() -> everyPair(query, outputs));
  }

  private long count(Shape least, Shape output) {
    return fixedPairs(least) * (output.numel() / Math.max(1, least.numel()));
  }

  /** The shapes with up to so many of each one's open sizes set to 1. */
  private List<Shape> shrunk(List<Shape> inputs, int most) {
    return IntStream.range(0, inputs.size())
        .mapToObj(
            i -> {
              int[] sizes = inputs.get(i).toArray();
              IntStream.range(0, sizes.length)
                  .filter(axis -> QueryRows.isOpen(terms.inputs().get(i), axis))
                  .limit(most)
                  .forEach(axis -> sizes[axis] = 1);
              return Shape.of(sizes);
            })
        .toList();
  }

  private Optional<List<Shape>> outputsFor(
      List<Shape> shrunk, List<Shape> inputs, List<Shape> outputs) {
    if (shrunk.equals(inputs)) {
      return Optional.of(outputs);
    }
    if (tried.size() >= MAX_REMEMBERED) {
      tried.clear();
    }
    return tried
        .computeIfAbsent(shrunk, this::run)
        .filter(
            least ->
                IntStream.range(0, outputs.size())
                    .allMatch(i -> least.get(i).numel() > 0 || outputs.get(i).numel() == 0));
  }

  private Optional<List<Shape>> run(List<Shape> shapes) {
    try {
      Map<String, Tensor> inputs = new HashMap<>();
      for (int i = 0; i < shapes.size(); i++) {
        inputs.put(terms.inputs().get(i).getName(), madeUp(terms.inputs().get(i), shapes.get(i)));
      }
      return Optional.of(
          Tensor.noGrad(() -> model.run(inputs)).values().stream().map(Tensor::shape).toList());
    } catch (IllegalArgumentException e) {
      // The model needs more rows, or a size that it leaves open is not.
      return Optional.empty();
    }
  }

  private static Tensor madeUp(ServingInput input, Shape shape) {
    double value = Math.max(input.getRangeLow(), Math.min(input.getRangeHigh(), 0));
    Tensor values = Tensor.full(shape, value).to(ServingMessages.dtype(input.getType()));
    return Tensor.of(new InputWords(input).coding().encode(values.plain()));
  }

  /**
   * Rows whose number the model fixes cannot be shrunk. They count where the output has a dimension
   * for them, or one for all their pairs.
   */
  private long fixedPairs(Shape output) {
    List<Integer> sizes = new ArrayList<>(IntStream.of(output.toArray()).boxed().toList());
    long all = 1;
    long found = 1;
    for (ServingInput input : terms.inputs()) {
      if (input.getSizesCount() > 1 && input.getSizes(0) > 1) {
        all *= input.getSizes(0);
        found *= sizes.remove(Integer.valueOf(input.getSizes(0))) ? input.getSizes(0) : 1;
      }
    }
    return output.rank() > 0 && output.size(0) == all ? all : found;
  }

  /** For a model that takes no single row. */
  private long everyPair(List<ServingShape> query, List<Shape> outputs) {
    long values = outputs.stream().mapToLong(Shape::numel).max().orElse(0);
    return QueryRows.ofEach(terms, query, values)
        .reduce(1, (pairs, rows) -> Math.min(values, pairs * rows));
  }
}
