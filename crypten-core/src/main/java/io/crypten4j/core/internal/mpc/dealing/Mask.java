package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The name of a mask, which is the sum of one part from each party's streams. The dealer can make
 * it again from the name, so it keeps no masks.
 */
public sealed interface Mask {
  /** The part of the party with this generator and rank. */
  WordSource of(Prg prg, int party);

  /** The stream with a number. */
  record Fresh(long id) implements Mask {
    @Override
    public WordSource of(Prg prg, int party) {
      return prg.stream(id);
    }
  }

  /**
   * The stream of one party alone, who knows the value that it hides. The others' parts are zero.
   */
  record Owned(long id, int party) implements Mask {
    @Override
    public WordSource of(Prg prg, int asker) {
      return asker == party ? prg.stream(id) : (into, count) -> Arrays.fill(into, 0, count, 0);
    }
  }

  /** One stream less another. */
  record Difference(long id, long minusId) implements Mask {
    @Override
    public WordSource of(Prg prg, int party) {
      WordSource plus = prg.stream(id);
      WordSource minus = prg.stream(minusId);
      return new WordSource() {
        private long[] other = new long[0];

        @Override
        public void next(long[] into, int count) {
          other = other.length < count ? new long[count] : other;
          plus.next(into, count);
          minus.next(other, count);
          for (int i = 0; i < count; i++) {
            into[i] -= other[i];
          }
        }
      };
    }
  }

  /** A view of a mask of this length. */
  record Piece(Mask mask, int length, Layout view) {}

  /** Views of other masks, joined as by {@link LinearMap.Concat}. */
  record Joined(int blocks, List<Piece> pieces) implements Mask {
    /** Masks that are nested more deeply are opened afresh, and refused by the dealer. */
    public static final int MAX_DEPTH = 4;

    private static final int SMALLEST_PART = 8;

    /** A part's mask is made with all of its source's, so a small part is opened afresh. */
    public static boolean isWorthMaking(LinearMap.Concat concat, List<Operand> pieces) {
      return pieces.stream().mapToLong(piece -> piece.base().length()).sum()
          <= (long) SMALLEST_PART * concat.size();
    }

    /**
     * Of operands whose whole vectors have these masks. A cache that grows along one dimension
     * stays one level deep.
     */
    public static Joined of(LinearMap.Concat concat, List<Operand> operands, List<Mask> masks) {
      List<Piece> flat = new ArrayList<>();
      for (int i = 0; i < masks.size(); i++) {
        Piece piece =
            new Piece(masks.get(i), operands.get(i).base().length(), operands.get(i).layout());
        if (piece.mask() instanceof Joined inner
            && inner.blocks == concat.blocks()
            && piece.view().isWhole(piece.length())) {
          flat.addAll(inner.pieces);
        } else {
          flat.add(piece);
        }
      }
      return new Joined(concat.blocks(), flat);
    }

    public static int depth(Mask mask) {
      return mask instanceof Joined joined
          ? 1 + joined.pieces.stream().mapToInt(piece -> depth(piece.mask())).max().orElse(0)
          : 0;
    }

    @Override
    public WordSource of(Prg prg, int party) {
      List<long[]> parts =
          pieces.stream()
              .map(
                  piece ->
                      piece.view().read(piece.mask().of(prg, party).takeInChunks(piece.length())))
              .toList();
      int length = parts.stream().mapToInt(part -> part.length).sum();
      return Layout.dense(Shape.of(length))
          .reader(new LinearMap.Concat(blocks, length).apply(parts, Addition.RING));
    }
  }
}
