package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Masked.Mask;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.random.Prg;
import io.crypten4j.core.internal.ring.RingKernel;

/**
 * What every primitive needs at a party: openings under fresh masks, and its part of what is dealt.
 *
 * @param prg the generator that this party has in common with the dealer
 * @param corrections the words that the dealer sends to this party
 */
record Kit(Schedule schedule, Linear linear, RingKernel kernel, Prg prg, WordSource corrections) {
  /** All ones at the party that adds public constants, and zero at the others. */
  long firstOnly() {
    return schedule.peers().isFirst() ? -1 : 0;
  }

  Shared shared(Cell share) {
    return Shared.of(schedule, share);
  }

  /** This party's share of a mask. */
  WordSource mask(Mask mask) {
    return Dealing.stream(prg, mask);
  }

  /** This party's share of a dealt value: one party receives it, and the others' are random. */
  WordSource dealt(long id) {
    boolean mine = Dealing.recipient(id, schedule.peers().holders()) == schedule.peers().rank();
    return mine ? corrections : Dealing.dealtShare(prg, id);
  }

  /** Opens a vector under a fresh mask, unless that has been done. */
  Masked masked(Shared x) {
    Masked masked = x.masked();
    if (masked == null) {
      masked = open(x.share(), Addition.RING);
      x.remember(masked);
    }
    return masked;
  }

  Masked masked(Bits bits) {
    Masked masked = bits.masked();
    if (masked == null) {
      Bits original = bits.negationOf();
      masked =
          original == null
              ? open(bits.share(), Addition.XOR)
              : new Masked(linear.flip(masked(original).opened(), true), masked(original).mask());
      bits.remember(masked);
    }
    return masked;
  }

  /** The only way that a primitive opens anything: under a fresh mask as wide as the words. */
  Masked open(Cell share, Addition addition) {
    long id = schedule.freshId();
    return new Masked(schedule.open(share, () -> prg.stream(id), addition), new Mask(id, 0));
  }
}
