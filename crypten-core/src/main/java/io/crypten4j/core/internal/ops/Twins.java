package io.crypten4j.core.internal.ops;

import io.crypten4j.core.OverflowException;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.core.internal.observe.Simulated;
import io.crypten4j.core.internal.observe.Trace;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Computes a simulation's operation again in double precision, to find overflow and to show an
 * observer the error.
 *
 * @param rescales whether the result passes through a product
 * @param roots gives the numbers that the operation squares, if it does
 */
record Twins(
    String name, Value[] operands, boolean rescales, @Nullable UnaryOperator<Plain> roots) {
  private static final Set<String> PARTIAL_FUNCTIONS =
      Set.of("log", "sqrt", "rsqrt", "reciprocal", "div", "pow");

  /** Throws an overflow, unless there is an observer, who is told of it with the result. */
  void check(Secret result, Function<Plain[], Plain> plain) {
    Plain[] inputs = operands(OverflowCheck::inTheClear);
    Plain own = plain.apply(inputs);
    OverflowException overflow =
        new OverflowCheck(name, inputs, result, rescales)
            .find(own, operands, roots == null ? null : roots.apply(inputs[0]));
    Probe probe = Probe.of(result.context());
    if (probe != null) {
      Plain exact = plain.apply(operands(Trace::exact));
      probe.report(
          name,
          List.of(operands),
          List.of(result),
          null,
          () -> List.of(compare(result, exact, own, overflow)));
    } else if (overflow != null) {
      throw overflow;
    }
  }

  /** Without a plain form, as for random results, each is its own twin. */
  List<Simulated> of(
      List<Secret> results, @Nullable Function<Plain[], List<? extends Value>> plain) {
    List<? extends Value> own =
        plain == null
            ? results.stream().map(Secret::simulated).toList()
            : plain.apply(operands(OverflowCheck::inTheClear));
    List<? extends Value> exact = plain == null ? own : plain.apply(operands(Trace::exact));
    List<Simulated> twins = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      twins.add(compare(results.get(i), (Plain) exact.get(i), (Plain) own.get(i), null));
    }
    return twins;
  }

  /**
   * Where a function is undefined, double precision goes on from the simulation's stand-in, so that
   * one such element does not make all that follows NaN.
   */
  private Simulated compare(
      Secret result, Plain exact, Plain own, @Nullable OverflowException overflow) {
    Plain values = result.simulated();
    if (!PARTIAL_FUNCTIONS.contains(name)) {
      return new Simulated(values, exact, own, range(result), 0, overflow);
    }
    int undefined = (int) Arrays.stream(own.toDoubles()).filter(v -> !Double.isFinite(v)).count();
    Plain defined =
        exact.zipReals(values, values.shape(), (e, standIn) -> Double.isFinite(e) ? e : standIn);
    return new Simulated(values, defined, own, range(result), undefined, overflow);
  }

  private Simulated.Range range(Secret result) {
    double root = roots == null ? 0 : OverflowCheck.largest(roots.apply(Trace.exact(operands[0])));
    return new Simulated.Range(OverflowCheck.limitBits(result, rescales), rescales, root * root);
  }

  private Plain[] operands(Function<Value, Plain> form) {
    return Arrays.stream(operands).map(form).toArray(Plain[]::new);
  }
}
