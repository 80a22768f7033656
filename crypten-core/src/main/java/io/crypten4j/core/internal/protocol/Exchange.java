package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.random.PartyKeys;
import io.crypten4j.core.internal.random.Prg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans how values enter and leave a computation. The dealer has no part in it. */
public final class Exchange {
  /** In place of a rank: every party. */
  public static final int EVERYONE = -1;

  private final Schedule schedule;
  private final Peers peers;
  private final PartyKeys keys;

  public Exchange(Schedule schedule, PartyKeys keys) {
    this.schedule = schedule;
    this.peers = schedule.peers();
    this.keys = keys;
  }

  /** Whether this process acts as the party of that rank. A simulation acts as all. */
  public boolean plays(int rank) {
    return rank == EVERYONE || rank == peers.rank() || peers.parties() == 1;
  }

  /**
   * Shares the owner's words without sending anything: each other holder's share is a stream that
   * it has in common with the owner. The owner's array becomes its share.
   */
  public Shared input(int owner, int length, long @Nullable [] words) {
    if (owner >= peers.holders() && peers.parties() > 1) {
      return inputOfThird(owner, length, words);
    }
    long id = schedule.freshId();
    Supplier<long[]> work =
        () -> {
          if (words == null) {
            return keys.pairs().get(peers.peerIndex(owner)).stream(id).take(length);
          }
          holdersKeys().forEach(pair -> mix(words, pair.stream(id), -1, Addition.RING));
          return words;
        };
    Cell share = schedule.compute(length, work);
    Shared values =
        Shared.deferred(
            schedule,
            length,
            () -> schedule.compute(length, () -> recalled(owner, share, id), share));
    return Shared.of(schedule, share).ownedBy(new Shared.Owner(owner, values));
  }

  /** An input as its owner gave it. */
  private long[] recalled(int owner, Cell share, long id) {
    if (!plays(owner)) {
      return new long[0];
    }
    long[] values = share.words().clone();
    holdersKeys().forEach(pair -> mix(values, pair.stream(id), 1, Addition.RING));
    return values;
  }

  /**
   * A party that holds no shares sends what would be its own to the second. Like its corrections,
   * all that it sends leaves in the very step in which it is read, which keeps the two in order.
   */
  private Shared inputOfThird(int owner, int length, long @Nullable [] words) {
    long id = schedule.freshId();
    Cell share = new Cell(schedule.after() + 1, length);
    schedule.countBytes((long) length * Long.BYTES);
    schedule.addForEveryParty(
        share.round(),
        length,
        () -> {
          if (words != null) {
            mix(words, keys.pairs().get(0).stream(id), -1, Addition.RING);
            peers.send(1, words);
          } else if (peers.isFirst()) {
            share.set(keys.pairs().get(peers.peerIndex(owner)).stream(id).take(length));
          } else {
            share.set(new long[length]);
            peers.addFrom(peers.peerIndex(owner), share.words(), Addition.RING);
          }
        });
    return Shared.of(schedule, share);
  }

  /**
   * Shares that were saved, one for every party. A party that holds none hands its own to the
   * others.
   */
  public Shared adopt(long[] words) {
    Shared own = Shared.of(schedule, schedule.compute(words.length, () -> words));
    if (peers.parties() == peers.holders()) {
      return own;
    }
    Shared third = inputOfThird(peers.holders(), words.length, peers.holdsShares() ? null : words);
    Linear linear = new Linear(schedule);
    return Shared.of(schedule, linear.difference(own.share(), linear.affine(third, -1, 0).share()));
  }

  /** This party's words of a finished share: zeros, if it holds none. */
  public long[] held(Cell share) {
    return peers.holdsShares() ? share.words() : new long[share.length()];
  }

  private List<Prg> holdersKeys() {
    return keys.pairs().subList(0, peers.holders() - 1);
  }

  /**
   * Uniform words, as either kind of share, to which each party adds a part that it alone knows.
   */
  public Cell random(int length) {
    long id = schedule.freshId();
    return schedule.compute(length, () -> keys.own().stream(id).take(length));
  }

  /** The sum of the shares, at the recipient. The cell stays unwritten elsewhere. */
  public Cell reveal(Cell share, Addition addition, int recipient) {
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
            if (rank != peers.rank() && (recipient == EVERYONE || recipient == rank)) {
              peers.send(peers.peerIndex(rank), fresh);
            }
          }
          if (plays(recipient)) {
            sum.set(fresh);
          }
        });
    schedule.addForEveryParty(
        round + 1,
        0,
        () -> {
          if (plays(recipient)) {
            peers.addFromAll(sum.words(), addition);
          }
        });
    int holders = schedule.parties();
    long messages =
        recipient == EVERYONE
            ? holders * (Math.max(holders, peers.parties()) - 1L)
            : recipient < holders ? holders - 1 : holders;
    schedule.countBytes(messages * share.length() * Long.BYTES);
    return sum;
  }

  /** Sends the owner's message to all. The result can be read once the schedule has finished. */
  public Supplier<byte[]> announce(int owner, byte @Nullable [] message, int maxBytes) {
    AtomicReference<byte @Nullable []> heard = new AtomicReference<>(message);
    long round = confirm();
    Runnable send = () -> Optional.ofNullable(message).ifPresent(peers::sendToAll);
    // A party that deals sends in the step in which the others read.
    schedule.addForEveryParty(round, 0, peers.holdsShares() ? send : () -> {});
    schedule.addForEveryParty(
        round + 1,
        0,
        () -> {
          if (message == null) {
            heard.set(peers.receive(peers.peerIndex(owner), maxBytes));
          } else if (!peers.holdsShares()) {
            send.run();
          }
        });
    return () -> Objects.requireNonNull(heard.get());
  }

  /** Plans a wait until all parties have shown the same program so far, and returns its round. */
  public long confirm() {
    long round = schedule.after() + 1;
    schedule.addForEveryParty(round, 0, peers::confirm);
    return round;
  }

  /**
   * Adds a fresh sharing of zero, in place, to successive pieces of arithmetic shares. Every party
   * must pass pieces of the same lengths, once the schedule has finished.
   */
  public Consumer<long[]> rerandomiser() {
    long id = schedule.freshId();
    List<WordSource> streams = new ArrayList<>();
    schedule.addForEveryParty(
        schedule.after(), 0, () -> keys.pairs().forEach(key -> streams.add(key.stream(id))));
    return piece -> {
      for (int peer = 0; peer < streams.size(); peer++) {
        mix(piece, streams.get(peer), peer < peers.rank() ? -1 : 1, Addition.RING);
      }
    };
  }

  /** Adds a fresh sharing of zero, since a share's structure could tell how it was computed. */
  private long[] rerandomised(long[] share, long id, Addition addition) {
    long[] fresh = share.clone();
    for (int peer = 0; peer < holdersKeys().size(); peer++) {
      long sign = addition == Addition.RING && peer < peers.rank() ? -1 : 1;
      mix(fresh, keys.pairs().get(peer).stream(id), sign, addition);
    }
    return fresh;
  }

  /** Adds a stream, times 1 or -1, to the words. */
  public static void mix(long[] words, WordSource stream, long sign, Addition addition) {
    long[] chunk = WordSource.buffer(words.length);
    for (int at = 0; at < words.length; at += chunk.length) {
      int count = Math.min(chunk.length, words.length - at);
      stream.next(chunk, count);
      if (sign < 0) {
        for (int i = 0; i < count; i++) {
          chunk[i] = -chunk[i];
        }
      }
      addition.addRun(chunk, 0, words, at, 1, count);
    }
  }
}
