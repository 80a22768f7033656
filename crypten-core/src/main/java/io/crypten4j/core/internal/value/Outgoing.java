package io.crypten4j.core.internal.value;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Limbs;
import io.crypten4j.core.internal.ops.Infinities;
import io.crypten4j.core.internal.protocol.Shared;
import java.nio.LongBuffer;
import java.util.List;

/**
 * A secret that is about to leave its session. Its words depend on its values alone: nothing shows
 * what a mask was added to, or how a sum fell into limbs.
 *
 * @param secret what the verdict must be asked of
 */
public record Outgoing(Secret secret, Form form, List<Fixed> limbs) {
  public static Outgoing of(Secret given) {
    Secret secret = (Secret) Infinities.alone(given);
    if (!secret.limbs().digits().isActive()) {
      return new Outgoing(secret, secret.form(), List.of(secret.limbs().high()));
    }
    Limbs fresh =
        secret
            .context()
            .transcript()
            .recordQuietly(() -> "carry " + secret.shape(), secret.limbs()::carriedAfresh);
    return new Outgoing(secret, secret.form(), List.of(fresh.high(), fresh.low()));
  }

  /** Plans this party's share of all the words. */
  public Cell share() {
    List<Shared> parts = limbs.stream().map(Fixed::flat).toList();
    if (parts.size() == 1) {
      return parts.get(0).share();
    }
    int words = Math.toIntExact(form.words());
    return secret
        .context()
        .machine()
        .linear()
        .mapAll(
            parts,
            words,
            both -> LongBuffer.allocate(words).put(both.get(0)).put(both.get(1)).array())
        .share();
  }
}
