package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The work that a step has put off: roundings, and factors, which then meet in the scores and never
 * touch the cache.
 */
final class Pending {
  private static final double MOST_FACTOR = 0x1p8;

  private final Map<String, Double> factors = new HashMap<>();

  /** Single numbers, and only for the cache. */
  private final Map<String, Tensor> secretFactors = new HashMap<>();

  static boolean canWait(double factor) {
    return factor >= 1 / MOST_FACTOR && factor <= MOST_FACTOR;
  }

  /** What the value of this name must still be multiplied by. */
  double factor(String name) {
    return factors.getOrDefault(name, 1.0);
  }

  void setFactor(String name, double factor) {
    factors.put(name, factor);
  }

  Optional<Tensor> secretFactor(String name) {
    return Optional.ofNullable(secretFactors.get(name));
  }

  void setSecretFactor(String name, Tensor factor) {
    secretFactors.put(name, factor);
  }

  /** Rounds a value in the scope, and leaves it its factor. */
  Tensor rounded(String name, Map<String, Tensor> scope) {
    Tensor rounded = rounded(Objects.requireNonNull(scope.get(name)));
    scope.put(name, rounded);
    return rounded;
  }

  /** Applies the factor of a value in the scope, which stays unrounded if it has none. */
  Tensor scaled(String name, Map<String, Tensor> scope) {
    Tensor scaled = scaled(name, Objects.requireNonNull(scope.get(name)));
    scope.put(name, scaled);
    return scaled;
  }

  Tensor scaled(String name, Tensor x) {
    Double factor = factors.remove(name);
    Tensor secret = secretFactors.remove(name);
    Tensor scaled = factor == null || factor == 1 ? x : rounded(x).mul(factor);
    return secret == null ? scaled : scaled.mul(secret);
  }

  /** Does all that is due to a value in the scope. */
  Tensor settled(String name, Map<String, Tensor> scope) {
    scaled(name, scope);
    return rounded(name, scope);
  }

  Tensor rounded(Tensor x) {
    Value value = Value.of(x);
    return Unrounded.is(value) ? Tensor.of(Unrounded.round(value)) : x;
  }
}
