package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.ops.RowNorm;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedArithmetic;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedMoves;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scaler, Imputer, Normalizer, and the classical operators that only move elements. */
final class Preprocessors {
  /** The steps of an imputer's reals where they are not folded into anything. */
  private static final int FILL_BITS = 32;

  private final GraphValues values;
  private final GraphDraft draft;

  Preprocessors(GraphValues values) {
    this.values = values;
    this.draft = values.draft;
  }

  /** How many columns a node has numbers for. */
  static int width(MlAttributes node) {
    return Math.max(node.reals("scale").length, fills(node).shape().numel());
  }

  /** Null if the node must be computed. */
  static @Nullable TracedTable trace(MlAttributes node, List<TracedTable> operands) {
    TracedTable x = operands.get(0);
    int rank = x.shape().rank();
    // To these operators a vector is one row, and not one column.
    if (x.isConstant() || (rank < 2 && width(node) != 1)) {
      return null;
    }
    return switch (node.node().getOpType()) {
      case "Scaler" -> scaled(node, x);
      case "Imputer" -> imputed(node, x);
      case "ArrayFeatureExtractor" ->
          operands.size() == 2 && operands.get(1).isConstant()
              ? TracedMoves.taken(x, Tensor.of(operands.get(1).values()).flatten(), rank - 1)
              : null;
      case "FeatureVectorizer" -> vectorized(widths(node), operands);
      default -> null;
    };
  }

  /**
   * ONNX Runtime subtracts and multiplies in doubles if it is given doubles, and else in floats.
   */
  private static @Nullable TracedTable scaled(MlAttributes node, TracedTable given) {
    ElementType type = given.type() == ElementType.DOUBLE ? ElementType.DOUBLE : ElementType.FLOAT;
    double[][] numbers = offsetsAndScales(node);
    TracedTable x = TracedArithmetic.cast(given, type);
    for (int i = 0; i < 2 && x != null; i++) {
      x =
          TracedArithmetic.withConstant(
              i == 0 ? "Sub" : "Mul", x, perColumn(type, PlainTensor.of(numbers[i]), given));
    }
    return x == null ? null : TracedArithmetic.cast(x, ElementType.FLOAT);
  }

  private static double[][] offsetsAndScales(MlAttributes node) {
    double[] offsets = node.reals("offset");
    double[] scales = node.reals("scale");
    NodeArguments.requireLength("offset", offsets.length, Math.max(1, scales.length));
    NodeArguments.requireLength("scale", scales.length, offsets.length);
    return new double[][] {offsets, scales};
  }

  private static TracedTable perColumn(ElementType type, PlainTensor numbers, TracedTable x) {
    int count = numbers.shape().numel();
    if (count != 1) {
      NodeArguments.requireLength("list for the columns", count, x.columns().size());
    }
    return TracedTable.constant(type, numbers)
        .moved(places -> count == 1 ? places : places.reshape(x.shape()));
  }

  private static PlainTensor fills(MlAttributes node) {
    double[] reals = node.reals("imputed_value_floats");
    return reals.length > 0
        ? PlainTensor.of(reals)
        : PlainTensor.ofLongs(node.integers("imputed_value_int64s"));
  }

  private static @Nullable TracedTable imputed(MlAttributes node, TracedTable x) {
    PlainTensor given = fills(node);
    if (given.dtype() != x.type().dtype || given.shape().numel() == 0) {
      throw new IllegalArgumentException("it has no values of its input's type");
    }
    // ONNX Runtime takes the first value for all columns, unless there is one for each.
    long[] fills = ((Plain) given).words();
    IntToLongFunction fill = i -> fills[fills.length == x.columns().size() ? i : 0];
    double replaced = node.real("replaced_value_float", 0);
    if (x.isReal() && Double.isNaN(replaced)) {
      return x.mapped(
              x.type(),
              (i, column) ->
                  column.then(
                      word -> Double.isNaN(TracedColumn.real(word)) ? fill.applyAsLong(i) : word,
                      TracedColumn.Line.SAME))
          .reading(new CellReads(Set.of(), Set.of(), Set.of(x.presence())));
    }
    long key = x.isReal() ? TracedColumn.word(replaced) : node.integer("replaced_value_int64", 0);
    List<TracedColumn> filled = new ArrayList<>();
    for (TracedColumn column : x.columns()) {
      TracedColumn isKey =
          column.stepped(x.isReal(), new long[] {key}, word -> word == key ? 1 : 0);
      TracedColumn chosen =
          TracedColumn.constant(fill.applyAsLong(filled.size())).where(isKey, column);
      if (chosen == null) {
        return null;
      }
      filled.add(chosen);
    }
    return x.mapped(x.type(), (i, column) -> filled.get(i));
  }

  private static long[] widths(MlAttributes node) {
    long[] widths = node.integers("inputdimensions");
    NodeArguments.requireLength("inputdimensions", widths.length, node.node().getInputCount());
    if (LongStream.of(widths).anyMatch(width -> width < 1)
        || LongStream.of(widths).asDoubleStream().sum() > TracedTable.MAX_WIDTH) {
      throw new IllegalArgumentException(
          "its inputdimensions must be positive, and add up to at most " + TracedTable.MAX_WIDTH);
    }
    return widths;
  }

  private static @Nullable TracedTable vectorized(long[] widths, List<TracedTable> parts) {
    if (parts.stream().anyMatch(part -> part.isConstant() || part.shape().rank() < 2)) {
      return null;
    }
    List<TracedColumn> all = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      List<TracedColumn> own =
          Objects.requireNonNull(TracedArithmetic.cast(parts.get(i), ElementType.FLOAT)).columns();
      Stream.concat(own.stream(), Stream.generate(() -> TracedColumn.constant(0)))
          .limit(widths[i])
          .forEach(all::add);
    }
    return TracedTable.of(
        ElementType.FLOAT, Shape.of(1, all.size()), all, TracedTable.reads(parts));
  }

  /** Computes a node from its inputs' numbers. It is empty for other operators. */
  Optional<String> write(MlAttributes node) {
    List<String> inputs = node.node().getInputList();
    Supplier<String> x = () -> values.numbers(inputs.get(0));
    return Optional.ofNullable(
        switch (node.node().getOpType()) {
          case "ZipMap" -> x.get();
          case "Scaler" -> {
            double[][] numbers = offsetsAndScales(node);
            yield draft.cast(
                values.linear.scaled(x.get(), numbers[0], numbers[1]), ElementType.FLOAT);
          }
          case "Imputer" -> impute(node, x.get());
          case "Normalizer" -> normalize(node.choice("norm", RowNorm.MAX), x.get());
          case "ArrayFeatureExtractor" ->
              draft.node(MlOperators.PICK, inputs.stream().map(values::numbers).toList());
          case "FeatureVectorizer" -> vectorize(widths(node), inputs);
          default -> null;
        });
  }

  private String impute(MlAttributes node, String x) {
    PlainTensor fills = fills(node);
    double replaced = node.real("replaced_value_float", 0);
    boolean real = fills.dtype() == DType.REAL;
    String missing;
    if (!real) {
      missing =
          draft.node(
              "Equal", x, secret(PlainTensor.ofLongs(node.integer("replaced_value_int64", 0))));
    } else if (Double.isInfinite(replaced)) {
      missing =
          draft.nodeWith(
              replaced > 0 ? "detect_negative" : "detect_positive", 0, "IsInf", List.of(x));
    } else {
      missing =
          Double.isNaN(replaced)
              ? values.missing(x)
              : draft.node("Equal", x, secret(PlainTensor.of(replaced)));
    }
    return draft.node("Where", missing, draft.node("CastLike", secret(fills), x), x);
  }

  /** A vector that is shared as integers. */
  private String secret(PlainTensor numbers) {
    int count = numbers.shape().numel();
    if (numbers.dtype() != DType.REAL) {
      return draft.confidential(numbers.toLongs(), count);
    }
    if (DoubleStream.of(numbers.toDoubles())
        .anyMatch(value -> Math.getExponent(value) >= 62 - FILL_BITS)) {
      throw new IllegalArgumentException(
          "one of its values is not smaller than 2^" + (62 - FILL_BITS));
    }
    long[] steps =
        DoubleStream.of(numbers.toDoubles())
            .mapToLong(value -> Math.round(Math.scalb(value, FILL_BITS)))
            .toArray();
    return draft.cast(
        draft.node(MlOperators.REALS, draft.confidential(steps, count), draft.setting(FILL_BITS)),
        ElementType.FLOAT);
  }

  private String normalize(RowNorm norm, String x) {
    return norm == RowNorm.L1 && values.distributions.contains(x)
        ? x
        : draft.cast(draft.node(MlOperators.NORMALIZE, x, draft.setting(norm)), ElementType.FLOAT);
  }

  private String vectorize(long[] widths, List<String> inputs) {
    List<String> parts =
        IntStream.range(0, widths.length)
            .mapToObj(
                i ->
                    draft.columns(
                        draft.cast(values.numbers(inputs.get(i)), ElementType.FLOAT),
                        0,
                        (int) widths[i]))
            .toList();
    return draft.nodeWith("axis", 1, "Concat", parts);
  }
}
