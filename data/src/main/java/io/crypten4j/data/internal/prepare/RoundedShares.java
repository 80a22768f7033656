package io.crypten4j.data.internal.prepare;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Precision;
import java.util.function.Supplier;

/** Shares an owner's features or labels, which are standardised and so need no second limb. */
public final class RoundedShares {
  private RoundedShares() {}

  public static Tensor features(Party owner, Shape shape, Supplier<PlainTensor> values) {
    return bounded(owner, shape, values, -Feature.MAX_DEVIATIONS, Feature.MAX_DEVIATIONS);
  }

  /** One column for regression, or else one for each class. */
  public static Tensor labels(Party owner, Shape shape, Supplier<PlainTensor> values) {
    return shape.size(1) == 1
        ? bounded(owner, shape, values, -Label.MAX_DEVIATIONS, Label.MAX_DEVIATIONS)
        : bounded(owner, shape, values, 0, 1);
  }

  /**
   * They are rounded first, so that the others learn nothing of their sizes. An honest owner keeps
   * to the bounds by itself.
   */
  public static Tensor bounded(
      Party owner, Shape shape, Supplier<PlainTensor> values, double min, double max) {
    Settings settings = owner.session().settings();
    Tensor secret =
        rounded(
            Tensor.secret(
                owner,
                shape,
                DType.REAL,
                () -> Precision.onGrid(values.get(), settings.fractionalBits())));
    return settings.protocol().catchesCheaters() ? secret.clampUntrusted(min, max) : secret;
  }

  public static Tensor rounded(Tensor secret) {
    return Tensor.of(Precision.rounded(Value.of(secret)));
  }

  /**
   * The same for a value that training goes on from. A simulation's doubles start afresh from it.
   */
  public static Tensor kept(Tensor secret) {
    return Tensor.of(Precision.kept(Value.of(secret), Value.of(Tensor.scalar(0))));
  }
}
