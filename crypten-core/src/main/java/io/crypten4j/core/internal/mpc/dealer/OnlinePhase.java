package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Delivery;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.internal.mpc.dealing.Stripes;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * What every primitive needs at a party: openings under fresh masks, and its part of what is dealt.
 *
 * @param prg the generator that this party has in common with the dealer
 * @param corrections the words that the dealer sends to this party
 * @param common the generator that all holders have, and the dealer has not
 */
record OnlinePhase(
    Schedule schedule, RingKernel kernel, Prg prg, WordSource corrections, Prg common) {

  /** All ones at the party that adds public constants, and zero at the others. */
  long firstOnly() {
    return schedule.peers().isFirst() ? -1 : 0;
  }

  AdditiveShare shared(Cell share) {
    return AdditiveShare.of(schedule, share);
  }

  /** This party's share of a mask. */
  WordSource mask(Mask mask) {
    return mask.of(prg, schedule.peers().rank());
  }

  /** This party's share of a dealt value. */
  WordSource dealt(long asked) {
    Delivery stocked = schedule.takeFromStock(asked);
    return stocked == null
        ? Stripes.shares(asked, schedule.peers(), corrections, prg)
        : Stripes.shares(stocked.id(), schedule.peers(), stocked, prg);
  }

  /** Opens a vector under a fresh mask, unless that has been done. */
  Masked masked(AdditiveShare x) {
    Masked masked = x.masked();
    if (masked == null) {
      Supplier<Masked> cheaper = x.opener();
      AdditiveShare.Owner owner = x.owner();
      if (cheaper != null) {
        masked = cheaper.get();
      } else {
        masked = owner == null ? open(x.share(), Addition.RING) : OwnersOpening.plan(this, owner);
      }
      x.remember(masked);
    }
    return masked;
  }

  Masked masked(XorShare bits) {
    Masked masked = bits.masked();
    if (masked == null) {
      XorShare original = bits.negationOf();
      masked = original == null ? open(bits.share(), Addition.XOR) : flipped(masked(original));
      bits.remember(masked);
    }
    return masked;
  }

  private Masked flipped(Masked masked) {
    Cell opened = masked.opened();
    Supplier<long[]> work = () -> Arrays.stream(opened.words()).map(word -> ~word).toArray();
    return new Masked(schedule.compute(opened.length(), work, opened), masked.mask());
  }

  /** Opens shares under a fresh mask as wide as the words. */
  Masked open(Cell share, Addition addition) {
    long id = schedule.freshId();
    return new Masked(schedule.open(share, () -> prg.stream(id), addition), new Mask.Fresh(id));
  }
}
