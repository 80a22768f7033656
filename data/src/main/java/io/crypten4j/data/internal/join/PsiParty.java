package io.crypten4j.data.internal.join;

import static io.crypten4j.crypto.spi.Curve25519.POINT_BYTES;

import io.crypten4j.core.Party;
import io.crypten4j.crypto.spi.Curve25519;
import io.crypten4j.data.DataException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One owner's secrets and local work in a {@link PrivateSetIntersection}. */
final class PsiParty {
  static final int MAX_IDS = 10_000_000;

  /** The width of a share. */
  static final int WORDS = 2;

  private final SecureRandom random = new SecureRandom();
  private final byte[] blinding = Curve25519.freshScalar(random);

  /** By the other's rank. One key for all would let colluders pool what they got from it. */
  private final byte[][] pairKeys;

  /** The original rows, in the secret order in which {@link #ids} has them. */
  private final int[] rows;

  private final List<String> ids;

  /** For each id: this owner's share of zero, to which the others' are added at the end. */
  private final long[] sums;

  /** The ids must be distinct. */
  PsiParty(Party self, List<String> ownIds) {
    requireUsable(self, ownIds);
    pairKeys = new byte[self.session().parties().size()][];
    Arrays.setAll(pairKeys, rank -> isOneOfTwo() ? blinding : Curve25519.freshScalar(random));
    rows = new int[ownIds.size()];
    for (int row = 0; row < rows.length; row++) {
      int place = random.nextInt(row + 1);
      rows[row] = rows[place];
      rows[place] = row;
    }
    ids = Arrays.stream(rows).mapToObj(ownIds::get).toList();
    sums = new long[WORDS * rows.length];
  }

  static void requireUsable(Party self, List<String> ids) {
    if (ids.size() > MAX_IDS) {
      throw new DataException(self.name() + " has " + ids.size() + " ids; the limit is " + MAX_IDS);
    }
  }

  int size() {
    return rows.length;
  }

  /** The points of some of the ids, blinded. */
  byte[] blindedPoints(int first, int count) {
    return Points.of(blinding, count == 0 ? List.of() : ids.subList(first, first + count));
  }

  byte[] evaluate(Party receiver, byte[] blindedPoints) {
    return Points.multiply(pairKeys[receiver.rank()], blindedPoints, receiver);
  }

  /** Adds to each id's share the secret that the other owner also gets, if it holds that id. */
  void takeEvaluations(Party other, int first, byte[] evaluations) {
    byte[] secrets =
        isOneOfTwo()
            ? evaluations
            : Points.multiply(
                Curve25519.quotient(pairKeys[other.rank()], blinding), evaluations, other);
    for (int i = 0; i < secrets.length / POINT_BYTES; i++) {
      byte[] secret = Arrays.copyOfRange(secrets, i * POINT_BYTES, (i + 1) * POINT_BYTES);
      ByteBuffer hash = ByteBuffer.wrap(JoinHash.SECRET.of(secret, ids.get(first + i)));
      for (int word = 0; word < WORDS; word++) {
        sums[WORDS * (first + i) + word] ^= hash.getLong();
      }
    }
  }

  /** Due after all evaluations, and before any {@link #takeShares}. */
  ObliviousKeyValueStore shares() {
    return ObliviousKeyValueStore.of(ids, WORDS, sums);
  }

  void takeShares(ObliviousKeyValueStore shares) {
    IntStream.range(0, size()).parallel().forEach(i -> shares.addValue(ids.get(i), sums, i));
  }

  /** The rows whose shares cancelled, sorted by id. */
  int[] matchedRows() {
    return IntStream.range(0, size())
        .filter(i -> sums[WORDS * i] == 0 && sums[WORDS * i + 1] == 0)
        .boxed()
        .sorted(Comparator.comparing(ids::get))
        .mapToInt(i -> rows[i])
        .toArray();
  }

  /**
   * Two owners may learn what they have in common, so the key can blind, and need not be undone.
   */
  private boolean isOneOfTwo() {
    return pairKeys.length == 2;
  }
}
