package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The standard's elementwise operators on traced tables. A result is null if it cannot be traced.
 */
public final class TracedArithmetic {
  private static final Set<ElementType> CAST_TYPES =
      Set.of(ElementType.FLOAT, ElementType.DOUBLE, ElementType.INT64, ElementType.BOOL);

  private TracedArithmetic() {}

  /** The operands are of equal types, and at least one is no constant. */
  public static @Nullable TracedTable apply(String operator, List<TracedTable> operands) {
    TracedTable x = operands.get(0);
    return switch (operator + "/" + operands.size()) {
      case "Neg/1" ->
          withConstant("Mul", x, TracedTable.constant(x.type(), PlainTensor.scalar(-1)));
      case "Relu/1" ->
          withConstant("Max", x, TracedTable.constant(x.type(), PlainTensor.scalar(0)));
      case "IsNaN/1" -> x.isReal() ? isNaN(x) : null;
      case "Not/1" ->
          x.reads().valued().isEmpty()
              ? x.mapped(x.type(), (i, bit) -> bit.then(word -> 1 - word, null))
              : null;
      case "Add/2", "Sub/2", "Mul/2", "Div/2", "Min/2", "Max/2" ->
          withConstant(operator, x, operands.get(1));
      case "Less/2", "LessOrEqual/2", "Greater/2", "GreaterOrEqual/2", "Equal/2" ->
          compared(operator, x, operands.get(1));
      case "Where/3" -> where(operands);
      default -> null;
    };
  }

  public static TracedTable isNaN(TracedTable x) {
    return test(x, new long[0], word -> Double.isNaN(TracedColumn.real(word)));
  }

  /** Where a test holds, which is constant between the keys. */
  private static TracedTable test(TracedTable x, long[] keys, LongPredicate holds) {
    return StepEncoder.of(
            x.isReal(),
            ElementType.BOOL,
            new StepEncoder.Rule(keys, word -> holds.test(word) ? 1 : 0))
        .apply(x);
  }

  public static @Nullable TracedTable cast(TracedTable x, ElementType type) {
    if (type == x.type() || !CAST_TYPES.contains(type)) {
      return type == x.type() ? x : null;
    }
    if (type == ElementType.BOOL) {
      return test(x, new long[] {0}, word -> x.isReal() ? TracedColumn.real(word) != 0 : word != 0);
    }
    boolean real = x.isReal();
    LongUnaryOperator cast =
        switch (type) {
          case FLOAT ->
              word -> TracedColumn.word(real ? (float) TracedColumn.real(word) : (float) word);
          case DOUBLE -> word -> real ? word : TracedColumn.word((double) word);
          // NaN becomes what it does on x86, which is no category.
          default ->
              word ->
                  !real
                      ? word
                      : Double.isNaN(TracedColumn.real(word))
                          ? Long.MIN_VALUE
                          : (long) TracedColumn.real(word);
        };
    TracedColumn.Line line = real && type == ElementType.INT64 ? null : TracedColumn.Line.SAME;
    return x.mapped(type, (i, column) -> column.then(cast, line));
  }

  /** Arithmetic between a table of floats or doubles and a constant, in either order. */
  public static @Nullable TracedTable withConstant(String operator, TracedTable a, TracedTable b) {
    boolean swapped = !b.isConstant();
    TracedTable x = swapped ? b : a;
    List<TracedTable> both = broadcast(swapped ? List.of(b, a) : List.of(a, b));
    if (both == null
        || !both.get(1).isConstant()
        || a.type() != b.type()
        || !x.isReal()
        || !CAST_TYPES.contains(x.type())
        || (swapped && operator.equals("Div"))) {
      return null;
    }
    double[] constants = both.get(1).values().toDoubles();
    return both.get(0)
        .mapped(
            x.type(), (i, column) -> arithmetic(operator, swapped, x.type(), column, constants[i]));
  }

  private static TracedColumn arithmetic(
      String operator, boolean swapped, ElementType type, TracedColumn x, double c) {
    DoubleUnaryOperator exact =
        switch (operator) {
          case "Add" -> v -> v + c;
          case "Sub" -> v -> swapped ? c - v : v - c;
          case "Mul" -> v -> v * c;
          case "Div" -> v -> v / c;
          case "Min" -> v -> Math.min(v, c);
          default -> v -> Math.max(v, c);
        };
    TracedColumn.Line line =
        switch (operator) {
          case "Add", "Sub" ->
              new TracedColumn.Line(
                  swapped && operator.equals("Sub") ? -1 : 1, exact.applyAsDouble(0));
          case "Mul", "Div" -> new TracedColumn.Line(exact.applyAsDouble(1), 0);
          default -> null;
        };
    // A double has over twice a float's digits, so rounding twice gives what rounding once would.
    return x.then(
        word -> TracedColumn.word(type.rounded(exact.applyAsDouble(TracedColumn.real(word)))),
        line);
  }

  private static @Nullable TracedTable compared(String operator, TracedTable a, TracedTable b) {
    boolean swapped = !b.isConstant();
    List<TracedTable> both = broadcast(swapped ? List.of(b, a) : List.of(a, b));
    if (both == null || !both.get(1).isConstant() || a.type() != b.type()) {
      return null;
    }
    TracedTable x = both.get(0);
    List<TracedColumn> steps = new ArrayList<>();
    for (int i = 0; i < x.columns().size(); i++) {
      long key = both.get(1).columns().get(i).at(0);
      LongUnaryOperator test =
          word -> holds(operator, x.isReal(), swapped ? key : word, swapped ? word : key) ? 1 : 0;
      steps.add(x.columns().get(i).stepped(x.isReal(), new long[] {key}, test));
    }
    return (swapped ? b : a)
        .stepped(
            ElementType.BOOL,
            x.shape(),
            steps,
            x.columns().size() / (swapped ? b : a).columns().size());
  }

  private static boolean holds(String operator, boolean real, long a, long b) {
    boolean less = real ? TracedColumn.real(a) < TracedColumn.real(b) : a < b;
    boolean greater = real ? TracedColumn.real(a) > TracedColumn.real(b) : a > b;
    boolean equal = real ? TracedColumn.real(a) == TracedColumn.real(b) : a == b;
    return (less && operator.startsWith("Less"))
        || (greater && operator.startsWith("Greater"))
        || (equal && operator.endsWith("Equal"));
  }

  private static @Nullable TracedTable where(List<TracedTable> operands) {
    List<TracedTable> all = broadcast(operands);
    if (all == null || all.get(1).type() != all.get(2).type()) {
      return null;
    }
    List<TracedColumn> chosen = new ArrayList<>();
    for (int i = 0; i < all.get(0).columns().size(); i++) {
      TracedColumn column =
          all.get(1)
              .columns()
              .get(i)
              .where(all.get(0).columns().get(i), all.get(2).columns().get(i));
      if (column == null) {
        return null;
      }
      chosen.add(column);
    }
    return TracedTable.of(all.get(1).type(), all.get(0).shape(), chosen, TracedTable.reads(all));
  }

  /** The tables in one shape, unless that would move the rows or make them differ. */
  private static @Nullable List<TracedTable> broadcast(List<TracedTable> tables) {
    Shape shape =
        tables.stream()
            .map(TracedTable::shape)
            .reduce(Shape.of(), (a, b) -> Shapes.broadcast("its inputs", a, b));
    boolean keepsRows =
        tables.stream()
            .allMatch(
                table ->
                    table.isConstant()
                        || (table.shape().rank() == shape.rank() && shape.size(0) == 1));
    return keepsRows && shape.numel() > 0 && shape.numel() <= TracedTable.MAX_WIDTH
        ? tables.stream().map(table -> table.moved(places -> places.expand(shape))).toList()
        : null;
  }
}
