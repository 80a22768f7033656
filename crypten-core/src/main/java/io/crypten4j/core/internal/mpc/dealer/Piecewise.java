package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.MaskTerms;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bits as numbers, and bits times a value. With {@code e = b ^ a} and {@code X = x + r} public,
 * {@code [b] = e + (1 - 2e) [a]} and {@code [bx] = e [x] + (1 - 2e) (X [a] - [ar])}.
 */
final class Piecewise {

  private record Value(Cell opened, Cell share) {}

  private Piecewise() {}

  static List<AdditiveShare> plan(
      OnlinePhase online, List<XorShare> bits, @Nullable AdditiveShare x, List<Pieces> tables) {
    List<Masked> masked = bits.stream().map(online::masked).toList();
    List<Cell> opened = masked.stream().map(Masked::opened).toList();
    int length = bits.get(0).length();
    long id = online.schedule().freshId();
    RequestArguments arguments = new RequestArguments().ids(id).add(length, bits.size());
    masked.forEach(bit -> arguments.ids(bit.streamId()));
    arguments.add(x == null ? 0 : 1);
    Value value = x == null ? null : new Value(online.masked(x).opened(), x.share());
    if (x != null) {
      arguments.add(online.masked(x).mask());
    }
    Stream<Cell> valueCells =
        value == null ? Stream.of() : Stream.of(value.opened(), value.share());
    long round =
        online.schedule().after(Stream.concat(opened.stream(), valueCells).toArray(Cell[]::new));
    List<Cell> results = tables.stream().map(table -> new Cell(round, length)).toList();
    online
        .schedule()
        .add(
            round,
            (long) length * tables.size(),
            Gadget.PIECEWISE.request(arguments, (long) length * bits.size() * (x == null ? 1 : 2)),
            () -> evaluate(opened, value, tables, online.dealt(id), online.firstOnly(), results));
    return results.stream().map(online::shared).toList();
  }

  private static void evaluate(
      List<Cell> bits,
      @Nullable Value value,
      List<Pieces> tables,
      WordSource dealt,
      long first,
      List<Cell> results) {
    int length = results.get(0).length();
    int width = MaskTerms.selectionWidth(length);
    results.forEach(result -> result.set(new long[length]));
    long[] bit = new long[width];
    long[] product = new long[width];
    boolean selects = bits.size() == 1 && tables.size() == 1 && tables.get(0).isSelection();
    for (int at = 0; at < length; at += width) {
      int count = Math.min(width, length - at);
      for (int j = 0; j < bits.size(); j++) {
        long[] flips = bits.get(j).words();
        dealt.next(bit, count);
        if (value != null) {
          dealt.next(product, count);
          for (int from = 0; from < count; from += Long.SIZE) {
            products(
                product,
                bit,
                flips[(at + from) >>> 6],
                value,
                at,
                from,
                Math.min(count, from + Long.SIZE));
          }
        }
        if (selects) {
          System.arraycopy(product, 0, results.get(0).words(), at, count);
          continue;
        }
        for (int from = 0; from < count; from += Long.SIZE) {
          numbers(
              bit, flips[(at + from) >>> 6], first & 1, from, Math.min(count, from + Long.SIZE));
        }
        for (int t = 0; t < tables.size(); t++) {
          addMultiple(results.get(t).words(), at, product, tables.get(t).slopes(), j, count);
          addMultiple(results.get(t).words(), at, bit, tables.get(t).offsets(), j, count);
        }
      }
    }
  }

  private static void products(
      long[] product, long[] bit, long flipWord, Value value, int at, int from, int to) {
    long[] opened = value.opened().words();
    long[] share = value.share().words();
    long flips = flipWord;
    for (int i = from; i < to; i++, flips >>>= 1) {
      long flip = -(flips & 1);
      product[i] =
          (share[at + i] & flip) + (((opened[at + i] * bit[i] - product[i]) ^ flip) - flip);
    }
  }

  private static void numbers(long[] bit, long flipWord, long one, int from, int to) {
    long flips = flipWord;
    for (int i = from; i < to; i++, flips >>>= 1) {
      long flip = -(flips & 1);
      bit[i] = ((bit[i] ^ flip) - flip) + (flip & one);
    }
  }

  private static void addMultiple(
      long[] sum, int at, long[] values, long @Nullable [] factors, int j, int count) {
    long factor = factors == null ? 0 : factors[j];
    if (factor != 0) {
      for (int i = 0; i < count; i++) {
        sum[at + i] += values[i] * factor;
      }
    }
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    int length = in.length();
    List<long[]> bitMasks = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      bitMasks.add(dealing.bitMask(in.word()).take(PackedBits.wordsFor(length)));
    }
    WordSource masks = in.word() == 0 ? null : dealing.mask(in.mask());
    MaskTerms.forSelection(bitMasks, masks, length, out::shareSum);
  }
}
