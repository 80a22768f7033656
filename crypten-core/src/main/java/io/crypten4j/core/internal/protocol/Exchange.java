package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.random.PartyKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
    return rank == EVERYONE || rank == peers.rank() || peers.holders() == 1;
  }

  /**
   * Shares the owner's words without sending anything: each other party's share is a stream that it
   * has in common with the owner. The owner's array becomes its share.
   */
  public Shared input(int owner, int length, long @Nullable [] words) {
    long id = schedule.freshId();
    Supplier<long[]> work =
        () -> {
          if (words == null) {
            return keys.pairs().get(peers.peerIndex(owner)).stream(id).take(length);
          }
          keys.pairs().forEach(pair -> mix(words, pair.stream(id), -1, Addition.RING));
          return words;
        };
    return Shared.of(schedule, schedule.compute(length, work));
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
    schedule.add(
        round,
        share.length(),
        null,
        () -> {
          peers.confirm();
          long[] fresh = rerandomised(share.words(), id, addition);
          if (recipient == EVERYONE) {
            peers.sendToAll(fresh);
          } else if (!plays(recipient)) {
            peers.send(peers.peerIndex(recipient), fresh);
            return;
          }
          sum.set(fresh);
        });
    schedule.add(
        round + 1,
        0,
        null,
        () -> {
          if (plays(recipient)) {
            peers.addFromAll(sum.words(), addition);
          }
        });
    long recipients = recipient == EVERYONE ? schedule.parties() : 1;
    schedule.countBytes(recipients * (schedule.parties() - 1) * share.length() * Long.BYTES);
    return sum;
  }

  /** Sends the owner's message to all. The result can be read once the schedule has finished. */
  public Supplier<byte[]> announce(int owner, byte @Nullable [] message, int maxBytes) {
    AtomicReference<byte @Nullable []> heard = new AtomicReference<>(message);
    long round = confirm();
    schedule.add(
        round,
        0,
        null,
        () -> {
          if (message != null) {
            peers.sendToAll(message);
          }
        });
    schedule.add(
        round + 1,
        0,
        null,
        () -> {
          if (message == null) {
            heard.set(peers.receive(peers.peerIndex(owner), maxBytes));
          }
        });
    return () -> Objects.requireNonNull(heard.get());
  }

  /** Plans a wait until all parties have shown the same program so far, and returns its round. */
  public long confirm() {
    long round = schedule.after() + 1;
    schedule.add(round, 0, null, peers::confirm);
    return round;
  }

  /**
   * Adds a fresh sharing of zero, in place, to successive pieces of arithmetic shares. Every party
   * must pass pieces of the same lengths, once the schedule has finished.
   */
  public Consumer<long[]> rerandomiser() {
    long id = schedule.freshId();
    List<WordSource> streams = new ArrayList<>();
    schedule.add(
        schedule.after(), 0, null, () -> keys.pairs().forEach(key -> streams.add(key.stream(id))));
    return piece -> {
      for (int peer = 0; peer < streams.size(); peer++) {
        mix(piece, streams.get(peer), peer < peers.rank() ? -1 : 1, Addition.RING);
      }
    };
  }

  /** Adds a fresh sharing of zero, since a share's structure could tell how it was computed. */
  private long[] rerandomised(long[] share, long id, Addition addition) {
    long[] fresh = share.clone();
    for (int peer = 0; peer < keys.pairs().size(); peer++) {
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
