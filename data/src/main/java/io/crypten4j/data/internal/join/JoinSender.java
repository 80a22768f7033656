package io.crypten4j.data.internal.join;

import static io.crypten4j.data.internal.join.CuckooTable.CHOICES;

import io.crypten4j.core.Party;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.crypto.spi.Curve25519;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The secrets and local work of an owner whose columns a {@link HiddenJoin} moves to the anchor's
 * rows.
 */
final class JoinSender {
  private final byte[] key = Curve25519.freshScalar(new SecureRandom());
  private final Prg masks = new Prg(Prg.freshKey());
  private final OwnerRows own;
  private final int bins;
  private final int[] binsOfTokens;

  /** All three of each id, since only the anchor knows which one it has placed. */
  private final List<String> tokens;

  private final TokenPads pads;

  JoinSender(OwnerRows own, CuckooTable table) {
    this.own = own;
    bins = table.bins();
    binsOfTokens = table.binsOfTokens(own.keys());
    tokens =
        IntStream.range(0, binsOfTokens.length)
            .mapToObj(token -> CuckooTable.token(own.keys(), token))
            .toList();
    pads = new TokenPads(tokens);
  }

  /** Finds the pads of these rows, as far as they exist. */
  void derivePads(int first, int end) {
    int from = Math.min(tokens.size(), CHOICES * first);
    pads.take(from, Points.of(key, tokens.subList(from, Math.min(tokens.size(), CHOICES * end))));
  }

  byte[] evaluate(Party anchor, byte[] blindedPoints) {
    return Points.multiply(key, blindedPoints, anchor);
  }

  /** A row of random words for each bin. */
  long[] masks(Piece piece) {
    return masks.stream(piece.first()).take(bins * piece.width());
  }

  /** Holds for each token its row's columns less its bin's masks, under its pad. */
  ObliviousKeyValueStore store(Piece piece) {
    int width = piece.width();
    long[] byBin = masks(piece);
    long[] values = new long[tokens.size() * width];
    for (int token = 0; token < tokens.size(); token++) {
      for (int word = 0; word < width; word++) {
        int column = piece.first() + word;
        long cell = column == 0 ? 0 : own.word(token / CHOICES, column - 1);
        values[token * width + word] = cell - byBin[binsOfTokens[token] * width + word];
      }
    }
    pads.xor(values, piece);
    return ObliviousKeyValueStore.of(tokens, width, values);
  }
}
