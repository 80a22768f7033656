package io.crypten4j.core.internal.mpc.additive;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.PartyKeys;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans how values enter and leave a computation. The dealer has no part in it. */
final class InputOutput {

  private final Schedule schedule;
  private final Peers peers;
  private final PartyKeys keys;
  private final IntPredicate plays;

  InputOutput(Schedule schedule, PartyKeys keys, IntPredicate plays) {
    this.plays = plays;
    this.schedule = schedule;
    this.peers = schedule.peers();
    this.keys = keys;
  }

  /**
   * Shares the owner's words without sending anything: each other holder's share is a stream that
   * it has in common with the owner. It takes over the owner's array.
   */
  AdditiveShare input(int owner, int length, long @Nullable [] words) {
    if (owner >= peers.holders() && peers.parties() > 1) {
      return inputOfThird(owner, length, words);
    }
    long id = schedule.freshId();
    OwnInput own =
        words == null
            ? null
            : new OwnInput(
                words, () -> holdersKeys().stream().map(pair -> pair.stream(id)).toList());
    Cell share =
        onDemand(
            length,
            own != null
                ? own::share
                : () -> keys.pairs().get(peers.peerIndex(owner)).stream(id).take(length));
    AdditiveShare values =
        AdditiveShare.deferred(
            schedule,
            length,
            () -> onDemand(length, own != null ? own::values : () -> new long[0]));
    return AdditiveShare.of(schedule, share).ownedBy(new AdditiveShare.Owner(owner, values));
  }

  private Cell onDemand(int length, Supplier<long[]> words) {
    Cell cell = new Cell(schedule.after(), length);
    schedule.add(cell.round(), length, null, () -> cell.setOnDemand(words));
    return cell;
  }

  /**
   * A party that holds no shares sends what would be its own to the second. Like its corrections,
   * all that it sends leaves in the very step in which it is read, which keeps the two in order.
   */
  private AdditiveShare inputOfThird(int owner, int length, long @Nullable [] words) {
    long id = schedule.freshId();
    Cell share = new Cell(schedule.after() + 1, length);
    schedule.countBytes((long) length * Long.BYTES);
    schedule.addForEveryParty(
        share.round(),
        length,
        () -> {
          if (words != null) {
            Addition.RING.mix(words, keys.pairs().get(0).stream(id), -1);
            peers.send(1, words);
          } else if (peers.isFirst()) {
            share.set(keys.pairs().get(peers.peerIndex(owner)).stream(id).take(length));
          } else {
            share.set(new long[length]);
            peers.addFrom(peers.peerIndex(owner), share.words(), Addition.RING);
          }
        });
    return AdditiveShare.of(schedule, share);
  }

  private List<Prg> holdersKeys() {
    return keys.pairs().subList(0, peers.holders() - 1);
  }

  /** The sum of the shares, at the recipient. The cell stays unwritten elsewhere. */
  Cell reveal(Cell share, Addition addition, int recipient) {
    long id = schedule.freshId();
    // The window's first round carries its plan, so this is the earliest that it can be confirmed.
    long round = Math.max(schedule.after(share), schedule.after() + 1);
    Cell sum = new Cell(round + 1, share.length());
    schedule.addForEveryParty(
        round,
        share.length(),
        () -> {
          peers.confirm();
          long[] fresh =
              peers.holdsShares()
                  ? rerandomised(share.words(), id, addition)
                  : new long[share.length()];
          for (int rank = 0; rank < peers.parties() && peers.holdsShares(); rank++) {
            if (rank != peers.rank() && (recipient == Backend.EVERYONE || recipient == rank)) {
              peers.send(peers.peerIndex(rank), fresh);
            }
          }
          if (plays.test(recipient)) {
            sum.set(fresh);
          }
        });
    schedule.addForEveryParty(
        round + 1,
        0,
        () -> {
          if (plays.test(recipient)) {
            peers.addFromAll(sum.words(), addition);
          }
        });
    int holders = schedule.parties();
    long messages =
        recipient == Backend.EVERYONE
            ? holders * (Math.max(holders, peers.parties()) - 1L)
            : recipient < holders ? holders - 1 : holders;
    schedule.countBytes(messages * share.length() * Long.BYTES);
    return sum;
  }

  /** This party's words of a vector, plus a fresh sharing of zero: zeros, if it holds none. */
  Supplier<WordSource> export(Operand x) {
    Cell share = AdditiveShare.of(x).share();
    long id = schedule.freshId();
    return () -> {
      WordSource held =
          x.layout().reader(peers.holdsShares() ? share.words() : new long[share.length()]);
      List<WordSource> zeros = keys.pairs().stream().map(key -> key.stream(id)).toList();
      return (into, count) -> {
        long[] piece = held.take(count);
        for (int peer = 0; peer < zeros.size(); peer++) {
          Addition.RING.mix(piece, zeros.get(peer), peer < peers.rank() ? -1 : 1);
        }
        System.arraycopy(piece, 0, into, 0, count);
      };
    };
  }

  /** Adds a fresh sharing of zero, since a share's structure could tell how it was computed. */
  private long[] rerandomised(long[] share, long id, Addition addition) {
    long[] fresh = share.clone();
    for (int peer = 0; peer < holdersKeys().size(); peer++) {
      long sign = addition == Addition.RING && peer < peers.rank() ? -1 : 1;
      addition.mix(fresh, keys.pairs().get(peer).stream(id), sign);
    }
    return fresh;
  }
}
