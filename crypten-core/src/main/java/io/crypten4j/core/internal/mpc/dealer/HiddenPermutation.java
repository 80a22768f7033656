package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.Shuffle;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Rows;
import io.crypten4j.core.spi.words.random.Permutations;
import io.crypten4j.core.spi.words.random.Prg;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A permutation that no member knows. Each party in turn applies one that only it and the dealer
 * know: the others send it their masked shares, and the dealer shares the permuted masks. Then all
 * parties apply one that the dealer does not know.
 */
final class HiddenPermutation implements Shuffle {
  private final OnlinePhase online;
  private final int rows;
  private final long[] turnIds;
  private final long commonId;

  HiddenPermutation(OnlinePhase online, int rows) {
    this.online = online;
    this.rows = rows;
    this.turnIds =
        LongStream.generate(online.schedule()::freshId)
            .limit(online.schedule().parties())
            .toArray();
    this.commonId = online.schedule().freshId();
  }

  @Override
  public Share apply(Share x) {
    AdditiveShare moved = AdditiveShare.of(x);
    for (int turn = 0; turn < turnIds.length; turn++) {
      moved = takeTurn(moved, turn, false);
    }
    return inCommonOrder(moved, false);
  }

  @Override
  public Share undo(Share x) {
    AdditiveShare moved = inCommonOrder(AdditiveShare.of(x), true);
    for (int turn = turnIds.length - 1; turn >= 0; turn--) {
      moved = takeTurn(moved, turn, true);
    }
    return moved;
  }

  private AdditiveShare inCommonOrder(AdditiveShare x, boolean inverse) {
    Cell in = x.share();
    Supplier<long[]> work = () -> permute(in.words(), online.common(), commonId, rows, inverse);
    return online.shared(online.schedule().compute(x.length(), work, in));
  }

  private AdditiveShare takeTurn(AdditiveShare x, int turn, boolean inverse) {
    Schedule schedule = online.schedule();
    Peers peers = schedule.peers();
    int mover = turn % peers.holders();
    long maskId = schedule.freshId();
    long id = schedule.freshId();
    int length = x.length();
    Cell share = x.share();
    long round = schedule.after(share);
    schedule.add(
        round,
        length,
        null,
        () -> {
          if (peers.rank() != mover) {
            long[] masked = share.words().clone();
            Addition.RING.mix(masked, online.prg().stream(maskId), -1);
            peers.send(peers.peerIndex(mover), masked);
          }
        });
    schedule.countBytes((schedule.parties() - 1L) * length * Long.BYTES);
    Cell result = new Cell(round + 1, length);
    RequestArguments arguments =
        new RequestArguments()
            .ids(id, maskId, turnIds[turn])
            .add(mover, length, rows, inverse ? 1 : 0);
    schedule.add(
        round + 1,
        length,
        Gadget.PERMUTE.request(arguments, length),
        () -> {
          long[] words = new long[length];
          if (peers.rank() == mover) {
            System.arraycopy(share.words(), 0, words, 0, length);
            peers.addFromAll(words, Addition.RING);
            words = permute(words, online.prg(), turnIds[turn], rows, inverse);
          }
          Addition.RING.mix(words, online.dealt(id), 1);
          result.set(words);
        });
    return online.shared(result);
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    long maskId = in.word();
    long turnId = in.word();
    int mover = in.integer(0, dealing.prgs().size() - 1);
    long[] masks = new long[in.length()];
    for (int party = 0; party < dealing.prgs().size(); party++) {
      if (party != mover) {
        Addition.RING.mix(masks, dealing.prgs().get(party).stream(maskId), 1);
      }
    }
    out.shareAll(permute(masks, dealing.prgs().get(mover), turnId, in.length(), in.word() != 0));
  }

  private static long[] permute(long[] words, Prg prg, long id, int rows, boolean inverse) {
    int[] order = Permutations.draw(prg.stream(id), rows);
    return new Rows(1, rows, rows == 0 ? 0 : words.length / rows)
        .take(words, inverse ? Permutations.inverse(order) : order);
  }
}
