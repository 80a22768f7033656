package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;

/** Ends the use of a low limb that one product needed, and keeps it for norms and quotients. */
public final class LatentDigits {
  private LatentDigits() {}

  /** The same numbers, which later operations treat as an ordinary result. */
  public static Value of(Value x) {
    if (!(x instanceof Secret secret) || !Precision.isActive(x)) {
      return x;
    }
    return secret
        .context()
        .transcript()
        .recordQuietly(
            () -> "rest digits " + x.shape(),
            () -> secret.withLimbs(secret.limbs().with(Digits.LATENT)));
  }
}
