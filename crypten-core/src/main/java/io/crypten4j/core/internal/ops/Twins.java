package io.crypten4j.core.internal.ops;

import io.crypten4j.core.OverflowException;
import io.crypten4j.core.internal.observe.Simulated;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes an observed simulation's operations again in double precision. */
final class Twins {
  private static final Set<String> PARTIAL_FUNCTIONS =
      Set.of("log", "sqrt", "rsqrt", "reciprocal", "div", "pow");

  private Twins() {}

  /**
   * Where a function is undefined, double precision goes on from the simulation's stand-in, so that
   * one such element does not make all that follows NaN.
   */
  static Simulated compare(
      String name,
      Secret result,
      Plain exact,
      Plain own,
      Simulated.Range range,
      @Nullable OverflowException overflow) {
    Plain values = result.simulated();
    if (!PARTIAL_FUNCTIONS.contains(name)) {
      return new Simulated(values, exact, own, range, 0, overflow);
    }
    int undefined = (int) Arrays.stream(own.toDoubles()).filter(v -> !Double.isFinite(v)).count();
    Plain defined =
        exact.zipReals(values, values.shape(), (e, standIn) -> Double.isFinite(e) ? e : standIn);
    return new Simulated(values, defined, own, range, undefined, overflow);
  }
}
