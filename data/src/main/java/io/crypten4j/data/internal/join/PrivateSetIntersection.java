package io.crypten4j.data.internal.join;

import static io.crypten4j.crypto.spi.Curve25519.POINT_BYTES;

import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.LocalWork;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The protocol of the private join, on distinct keys.
 *
 * <p>Each pair of owners derives a secret for each of their own ids, by Diffie-Hellman on the id's
 * blinded point. The XOR of an owner's secrets for an id is its share, which it publishes in an
 * oblivious key-value store. Every secret occurs twice in the shares of an id that all hold, so
 * those cancel. Any other id's look random.
 */
final class PrivateSetIntersection {
  /** About a second of work between messages, so that a peer's failure is soon noticed. */
  private static final int EVALUATIONS_A_STEP = 4096;

  private static final int WORDS_A_MESSAGE = 1 << 16;

  private final Session mpc;
  private final JoinMessages messages;
  private final Map<Integer, PsiParty> own = new TreeMap<>();
  private final int[] sizes;

  private PrivateSetIntersection(Session mpc) {
    this.mpc = mpc;
    this.messages = new JoinMessages(mpc, WORDS_A_MESSAGE);
    this.sizes = new int[mpc.parties().size()];
  }

  /** The places in each list of the keys that all hold, sorted by key. */
  static PartyLocal<int[]> intersect(Session mpc, Function<Party, List<String>> keys, int atLeast) {
    PrivateSetIntersection join = new PrivateSetIntersection(mpc);
    LocalWork.atEachOwner(
        mpc, party -> join.own.put(party.rank(), new PsiParty(party, keys.apply(party))));
    join.revealSizes(atLeast);
    int step = Math.max(1, EVALUATIONS_A_STEP / Math.max(1, join.sizes.length - 1));
    for (int first = 0; first < Arrays.stream(join.sizes).max().orElse(0); first += step) {
      join.deriveSecrets(first, step);
    }
    // Each party works its matches out from the others' stores, so no reveal shows them.
    for (Party party : mpc.parties()) {
      Context.of(party.session())
          .audit()
          .disclose(
              DisclosureKind.MATCHES,
              null,
              List.of(party.name()),
              DType.BOOL,
              Shape.of(join.sizes[party.rank()]));
    }
    return join.compareShares();
  }

  private void revealSizes(int atLeast) {
    List<byte[]> all =
        Purpose.of(
            "each owner's number of ids",
            () ->
                AllToAll.revealBytes(
                    mpc,
                    party ->
                        ByteBuffer.allocate(Integer.BYTES).putInt(at(own, party).size()).array()));
    for (Party party : mpc.parties()) {
      byte[] size = all.get(party.rank());
      sizes[party.rank()] = size.length == Integer.BYTES ? ByteBuffer.wrap(size).getInt() : -1;
      if (sizes[party.rank()] < 0 || sizes[party.rank()] > PsiParty.MAX_IDS) {
        throw messages.malformed(party);
      }
    }
    for (Party party : mpc.parties()) {
      if (sizes[party.rank()] < atLeast) {
        throw new DataException(
            "%s has %s, and the owners need at least %s in common"
                .formatted(party.name(), Text.count(sizes[party.rank()], "id"), atLeast));
      }
    }
  }

  /** All compute before any sends, so that they work at the same time. */
  private void deriveSecrets(int first, int step) {
    int[] counts = Arrays.stream(sizes).map(n -> Math.max(0, Math.min(step, n - first))).toArray();
    List<Party> receivers =
        mpc.parties().stream().filter(party -> counts[party.rank()] > 0).toList();
    byte[][] blindedPoints = new byte[sizes.length][];
    locally(
        (self, owner) ->
            blindedPoints[self.rank()] = owner.blindedPoints(first, counts[self.rank()]));
    for (Party receiver : receivers) {
      int rank = receiver.rank();
      blindedPoints[rank] =
          messages.bytes(receiver, counts[rank] * POINT_BYTES, () -> blindedPoints[rank]);
    }
    byte[][][] evaluations = new byte[sizes.length][sizes.length][];
    locally(
        (self, owner) -> {
          for (Party receiver : without(self, receivers)) {
            evaluations[self.rank()][receiver.rank()] =
                owner.evaluate(receiver, blindedPoints[receiver.rank()]);
          }
        });
    for (Party party : mpc.parties()) {
      byte[][] given = evaluations[party.rank()];
      for (Party receiver : without(party, receivers)) {
        int rank = receiver.rank();
        given[rank] = messages.bytes(party, counts[rank] * POINT_BYTES, () -> given[rank]);
      }
    }
    locally(
        (self, owner) -> {
          if (counts[self.rank()] > 0) {
            for (Party other : without(self, mpc.parties())) {
              owner.takeEvaluations(other, first, evaluations[other.rank()][self.rank()]);
            }
          }
        });
  }

  private PartyLocal<int[]> compareShares() {
    Map<Integer, ObliviousKeyValueStore> ownShares = new TreeMap<>();
    locally((self, owner) -> ownShares.put(self.rank(), owner.shares()));
    for (Party party : mpc.parties()) {
      ObliviousKeyValueStore shares =
          messages.store(party, sizes[party.rank()], PsiParty.WORDS, () -> at(ownShares, party));
      locally(
          (self, owner) -> {
            if (self.rank() != party.rank()) {
              owner.takeShares(shares);
            }
          });
    }
    return PartyLocal.make(mpc, party -> at(own, party).matchedRows());
  }

  /** Runs at this party, or at every party of a simulation. */
  private void locally(BiConsumer<Party, PsiParty> work) {
    own.forEach((rank, owner) -> LocalWork.run(mpc, () -> work.accept(mpc.party(rank), owner)));
  }

  private static List<Party> without(Party party, List<Party> parties) {
    return parties.stream().filter(other -> other.rank() != party.rank()).toList();
  }

  private static <T> T at(Map<Integer, T> byRank, Party party) {
    return Objects.requireNonNull(byRank.get(party.rank()));
  }
}
