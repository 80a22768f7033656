package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.spi.words.layout.Addition;

/** Opens an input under a mask that is all its owner's, so that nobody else need send anything. */
final class OwnersOpening {
  private OwnersOpening() {}

  static Masked plan(OnlinePhase online, AdditiveShare.Owner owner) {
    Schedule schedule = online.schedule();
    Peers peers = schedule.peers();
    // A simulation's one holder plays every owner.
    int rank = owner.rank() % peers.holders();
    Mask mask = new Mask.Owned(schedule.freshId(), rank);
    Cell values = owner.values().share();
    int length = values.length();
    long round = schedule.after(values);
    Cell opened = new Cell(round + 1, length);
    boolean owns = peers.rank() == rank;
    schedule.add(
        round,
        length,
        null,
        () -> {
          if (owns) {
            peers.sendMasked(values.words(), online.mask(mask), Addition.RING, null);
            // An owner multiplies by its weights themselves.
            opened.setOnDemand(
                () -> {
                  long[] masked = values.words().clone();
                  Addition.RING.mix(masked, online.mask(mask), 1);
                  return masked;
                });
          }
        });
    schedule.add(
        round + 1,
        0,
        null,
        () -> {
          if (!owns) {
            opened.set(new long[length]);
            peers.receive(peers.peerIndex(rank), opened.words(), 0, length);
          }
        });
    schedule.countBytes((schedule.parties() - 1L) * length * Long.BYTES);
    return new Masked(opened, mask);
  }
}
