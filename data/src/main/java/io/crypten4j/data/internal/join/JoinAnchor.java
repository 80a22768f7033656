package io.crypten4j.data.internal.join;

import io.crypten4j.core.Party;
import io.crypten4j.crypto.spi.Curve25519;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The secrets and local work of the owner onto whose rows a {@link HiddenJoin} puts the others'.
 */
final class JoinAnchor {
  private static final byte[] ONE = {1};

  private final byte[] blinding = Curve25519.freshScalar(new SecureRandom());
  private final Map<Integer, TokenPads> padsByOwner = new HashMap<>();
  private final long[] binsByRow;

  /** One for each row. With two tokens for a bin, equal results would show that both match. */
  private final List<String> tokens;

  JoinAnchor(List<String> keys, CuckooTable table) {
    int[] bins = table.binsOfTokens(keys);
    int[] chosen = table.place(bins);
    tokens = Arrays.stream(chosen).mapToObj(token -> CuckooTable.token(keys, token)).toList();
    BitSet filled = new BitSet();
    Arrays.stream(chosen).forEach(token -> filled.set(bins[token]));
    binsByRow =
        IntStream.concat(
                Arrays.stream(chosen).map(token -> bins[token]),
                IntStream.range(0, table.bins()).filter(bin -> !filled.get(bin)))
            .asLongStream()
            .toArray();
  }

  /** The bin of each row, and then the empty bins. */
  long[] binsByRow() {
    return binsByRow;
  }

  byte[] blindedPoints(int first, int end) {
    return Points.of(blinding, tokens.subList(first, end));
  }

  void takeEvaluations(Party owner, int first, byte[] evaluations) {
    pads(owner)
        .take(first, Points.multiply(Curve25519.quotient(ONE, blinding), evaluations, owner));
  }

  /**
   * For each row, the owner's columns less its bin's masks if the owner holds the id, else noise.
   */
  long[] lookUp(Party owner, Piece piece, ObliviousKeyValueStore store) {
    long[] values = new long[tokens.size() * piece.width()];
    IntStream.range(0, tokens.size())
        .parallel()
        .forEach(row -> store.addValue(tokens.get(row), values, row));
    pads(owner).xor(values, piece);
    return values;
  }

  private TokenPads pads(Party owner) {
    return padsByOwner.computeIfAbsent(owner.rank(), rank -> new TokenPads(tokens));
  }
}
