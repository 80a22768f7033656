package io.crypten4j.core.internal.protocol.ot;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.PairRounder;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where shared bits meet ring elements: rounding, selection and conversion. */
final class Selections {
  private Selections() {}

  static Shared round(Pair pair, Shared x, PairRounder rounder) {
    Cell share = x.share();
    int length = x.length();
    boolean first = pair.isFirst();
    Cell wrap =
        pair.transfers()
            .plan(
                length,
                new Transfers.Size(length, 1, Addition.RING),
                Pair.FIRST_CHOOSES,
                out -> {
                  long[] clear = PairRounder.clearTops(share.words(), first);
                  return Pair.batch(
                      j -> Pair.bit(clear, j),
                      (j, into) -> into[0] = Pair.bit(clear, j),
                      (j, shares, from) -> out[(int) j] = (first ? 1 : 0) - shares[from]);
                },
                share);
    Supplier<long[]> work =
        () -> {
          long[] rounded =
              Arrays.stream(share.words())
                  .map(word -> word + (first ? PairRounder.OFFSET : 0))
                  .toArray();
          rounder.apply(0, length, first, rounded, wrap.words());
          return rounded;
        };
    return pair.shared(pair.schedule().compute(length, work, wrap));
  }

  /**
   * A bit {@code a ^ b} times one party's value v is {@code a v + b (1 - 2a) v}, where a is that
   * party's share.
   */
  static List<Shared> piecewise(
      Pair pair, List<Bits> bits, @Nullable Shared x, List<Pieces> tables) {
    int length = bits.get(0).length();
    int width = tables.size();
    List<Cell> inputs = new ArrayList<>(bits.stream().map(Bits::share).toList());
    if (x != null) {
      inputs.add(x.share());
    }
    Cell value = x == null ? null : x.share();
    long transfers = (long) length * bits.size();
    boolean first = pair.isFirst();
    Function<long[], Batch> start =
        out -> {
          LongUnaryOperator bit = j -> Pair.bit(inputs.get((int) (j / length)).words(), j % length);
          Pair.Messages values =
              (j, into) ->
                  pieces(
                      tables,
                      (int) (j / length),
                      value == null ? 0 : value.words()[(int) (j % length)],
                      first,
                      into);
          Pair.Keeper keeper =
              (j, shares, from) ->
                  Addition.RING.addRun(shares, from, out, (int) (j % length), length, width);
          long[] own = new long[width];
          for (long j = 0; j < transfers; j++) {
            values.write(j, own);
            keeper.keep(j, times(own, bit.applyAsLong(j)), 0);
          }
          return Pair.batch(
              bit,
              (j, into) -> {
                values.write(j, into);
                times(into, 1 - 2 * bit.applyAsLong(j));
              },
              keeper);
        };
    // Without a value only the first party has anything to multiply.
    int[] choosers = x == null ? new int[] {1} : Pair.BOTH_CHOOSE;
    Cell all =
        pair.transfers()
            .plan(
                Math.multiplyExact(length, width),
                new Transfers.Size(transfers, width, Addition.RING),
                choosers,
                start,
                inputs.toArray(Cell[]::new));
    return IntStream.range(0, width)
        .mapToObj(
            t ->
                pair.shared(
                    pair.schedule()
                        .compute(
                            length,
                            () -> Arrays.copyOfRange(all.words(), t * length, (t + 1) * length),
                            all)))
        .toList();
  }

  private static void pieces(
      List<Pieces> tables, int piece, long share, boolean first, long[] into) {
    for (int t = 0; t < into.length; t++) {
      long[] slopes = tables.get(t).slopes();
      long[] offsets = tables.get(t).offsets();
      into[t] =
          (slopes == null ? 0 : slopes[piece] * share)
              + (offsets == null || !first ? 0 : offsets[piece]);
    }
  }

  private static long[] times(long[] words, long factor) {
    for (int i = 0; i < words.length; i++) {
      words[i] *= factor;
    }
    return words;
  }

  /** {@code a ^ b = a + b - 2 (a & b)}. */
  static Shared wordsToArithmetic(Pair pair, Bits words) {
    Cell share = words.share();
    return pair.shared(
        pair.transfers()
            .plan(
                share.length(),
                new Transfers.Size((long) Long.SIZE * share.length(), 1, Addition.RING),
                Pair.FIRST_CHOOSES,
                out -> {
                  long[] own = share.words();
                  System.arraycopy(own, 0, out, 0, out.length);
                  return Pair.batch(
                      j -> Pair.bit(own, j),
                      (j, into) -> into[0] = Pair.bit(own, j) << j,
                      (j, shares, from) -> out[(int) (j >>> 6)] -= 2 * shares[from]);
                },
                share));
  }
}
