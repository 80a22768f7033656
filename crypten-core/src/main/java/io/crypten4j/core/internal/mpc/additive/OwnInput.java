package io.crypten4j.core.internal.mpc.additive;

import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An input at its owner, as its values or as its share, which is those less the others' streams.
 * Most inputs are only ever read in one of the two forms, so the other is made on demand.
 */
final class OwnInput {
  private final Supplier<List<WordSource>> othersShares;
  private long @Nullable [] values;
  private long @Nullable [] share;
  private boolean valuesAreRead;

  /** It takes over the array. */
  OwnInput(long[] values, Supplier<List<WordSource>> othersShares) {
    this.values = values;
    this.othersShares = othersShares;
  }

  long[] share() {
    if (share == null) {
      long[] given = Objects.requireNonNull(values);
      share = mixed(valuesAreRead ? given.clone() : given, -1);
      values = valuesAreRead ? given : null;
    }
    return share;
  }

  long[] values() {
    valuesAreRead = true;
    if (values == null) {
      values = mixed(share().clone(), 1);
    }
    return values;
  }

  private long[] mixed(long[] words, long sign) {
    othersShares.get().forEach(other -> Addition.RING.mix(words, other, sign));
    return words;
  }
}
