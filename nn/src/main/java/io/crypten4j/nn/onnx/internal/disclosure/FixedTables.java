package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Recognises the tables of positional encodings, which a formula gave and no optimiser may move.
 * They stay secret.
 */
public final class FixedTables {
  /** Half floats hold a square to about this. */
  private static final double ROUNDING = 4e-3;

  /** An exporter writes a table of sines within so many tables of its cosines. */
  private static final int NEIGHBOURS = 8;

  private FixedTables() {}

  /** Those among some constants that are frequencies, or sines and cosines. */
  public static Set<String> among(List<Constant> constants, Flow flow) {
    Set<String> angles =
        flow.before(
            flow.nodes().stream()
                .filter(node -> Set.of("Cos", "Sin").contains(node.getOpType()))
                .flatMap(flow::operands)
                .map(Flow.Use::name),
            use ->
                Flow.MOVES.contains(use.operator())
                    || Set.of("Concat", "Div", "Einsum", "MatMul", "Mul").contains(use.operator()));
    Set<String> fixed = new HashSet<>();
    Map<Shape, Deque<Constant>> recent = new HashMap<>();
    for (Constant constant : constants) {
      PlainTensor values = constant.values();
      if ((angles.contains(constant.name()) && areFrequencies(values)) || isSinusoidal(values)) {
        fixed.add(constant.name());
      }
      Deque<Constant> alike = recent.computeIfAbsent(values.shape(), shape -> new ArrayDeque<>());
      alike.stream()
          .filter(other -> lieOnCircle(at(other.values()), at(values), values.shape().numel()))
          .forEach(other -> fixed.addAll(List.of(other.name(), constant.name())));
      alike.addFirst(constant);
      if (alike.size() > NEIGHBOURS) {
        alike.removeLast();
      }
    }
    return fixed;
  }

  /**
   * Positive numbers that fall, or periods that rise, by more than training would leave in order.
   */
  private static boolean areFrequencies(PlainTensor values) {
    double[] distinct = Conventions.elements(values).distinct().toArray();
    IntPredicate falls = i -> distinct[i] < distinct[i - 1];
    int last = distinct.length - 1;
    return last > 0
        && DoubleStream.of(distinct).allMatch(each -> each > 0)
        && (IntStream.rangeClosed(1, last).allMatch(falls)
            || IntStream.rangeClosed(1, last).noneMatch(falls))
        && Math.max(distinct[0] / distinct[last], distinct[last] / distinct[0]) >= 10;
  }

  /** Rows of sines and their cosines, in turns or in two halves. */
  private static boolean isSinusoidal(PlainTensor values) {
    int width = values.shape().rank() < 2 ? 0 : values.shape().size(-1);
    int half = width / 2;
    int pairs = values.shape().numel() / 2;
    IntToDoubleFunction at = at(values);
    return half > 0
        && width % 2 == 0
        && (lieOnCircle(i -> at.applyAsDouble(2 * i), i -> at.applyAsDouble(2 * i + 1), pairs)
            || lieOnCircle(
                i -> at.applyAsDouble(i / half * width + i % half),
                i -> at.applyAsDouble(i / half * width + i % half + half),
                pairs));
  }

  /**
   * Whether the points have one distance from zero. A few kinds of point, as of signs or of ones
   * beside zeros, do not count.
   */
  private static boolean lieOnCircle(IntToDoubleFunction x, IntToDoubleFunction y, int count) {
    IntToDoubleFunction square =
        i -> x.applyAsDouble(i) * x.applyAsDouble(i) + y.applyAsDouble(i) * y.applyAsDouble(i);
    IntToDoubleFunction share =
        i -> x.applyAsDouble(i) * x.applyAsDouble(i) / square.applyAsDouble(i);
    return count > 0
        && IntStream.range(0, count)
            .allMatch(
                i -> Math.abs(square.applyAsDouble(i) / square.applyAsDouble(0) - 1) < ROUNDING)
        && IntStream.range(0, count)
                .mapToLong(i -> Math.round(share.applyAsDouble(i) * 100))
                .distinct()
                .limit(4)
                .count()
            == 4;
  }

  /** Without a copy, since nearly every table is ruled out by its first few elements. */
  private static IntToDoubleFunction at(PlainTensor values) {
    long[] words = ((Plain) values).words();
    return i -> Double.longBitsToDouble(words[i]);
  }
}
