package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * The AND of several opened bit vectors at once. The dealer shares every product of their masks.
 */
final class Conjunction {
  private static final int MAX_FACTORS = 10;
  private static final int TABLE_WORDS = 4 * WordSource.CHUNK;

  private Conjunction() {}

  static XorShare and(OnlinePhase online, List<XorShare> factors) {
    if (factors.size() == 1) {
      return factors.get(0);
    }
    List<Masked> masked = factors.stream().map(online::masked).toList();
    long id = online.schedule().freshId();
    int words = factors.get(0).share().length();
    RequestArguments arguments = new RequestArguments().ids(id).add(words, factors.size());
    masked.forEach(factor -> arguments.ids(factor.streamId()));
    Request request = Gadget.AND.request(arguments, (long) words * products(factors.size()));
    Supplier<long[]> work = () -> evaluate(online, masked, words, online.dealt(id));
    Cell[] inputs = masked.stream().map(Masked::opened).toArray(Cell[]::new);
    return new XorShare(
        factors.get(0).bitCount(), online.schedule().compute(words, request, work, inputs));
  }

  private static int products(int factors) {
    return (1 << factors) - factors - 1;
  }

  private static long[] evaluate(
      OnlinePhase online, List<Masked> factors, int words, WordSource dealt) {
    int size = factors.size();
    int width = Math.min(words, TABLE_WORDS >> size);
    List<WordSource> masks = factors.stream().map(factor -> online.mask(factor.mask())).toList();
    long[] table = new long[width << size];
    long[] received = new long[width * products(size)];
    long[] mask = new long[width];
    long[] out = new long[words];
    for (int at = 0; at < words; at += width) {
      int count = Math.min(width, words - at);
      dealt.next(received, count * products(size));
      // Row s holds shares of the product of the masks in the set s.
      Arrays.fill(table, 0, count, online.firstOnly());
      for (int set = 1, from = 0; set < 1 << size; set++) {
        if (Integer.bitCount(set) == 1) {
          masks.get(Integer.numberOfTrailingZeros(set)).next(mask, count);
          System.arraycopy(mask, 0, table, set * count, count);
        } else {
          System.arraycopy(received, from, table, set * count, count);
          from += count;
        }
      }
      for (int factor = size - 1; factor >= 0; factor--) {
        long[] opened = factors.get(factor).opened().words();
        int half = count << factor;
        for (int row = 0; row < half; row += count) {
          for (int i = 0; i < count; i++) {
            table[row + i] = (table[row + i] & opened[at + i]) ^ table[half + row + i];
          }
        }
      }
      System.arraycopy(table, 0, out, at, count);
    }
    return out;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    int words = in.length();
    int size = in.integer(2, MAX_FACTORS);
    List<WordSource> masks = new ArrayList<>();
    for (int factor = 0; factor < size; factor++) {
      masks.add(dealing.bitMask(in.word()));
    }
    int width = Math.min(words, TABLE_WORDS >> size);
    long[] table = new long[width << size];
    long[] values = new long[width * products(size)];
    long[] mask = new long[width];
    for (int at = 0; at < words; at += width) {
      int count = Math.min(width, words - at);
      int filled = 0;
      for (int set = 1; set < 1 << size; set++) {
        int lowest = Integer.lowestOneBit(set);
        if (set == lowest) {
          masks.get(Integer.numberOfTrailingZeros(set)).next(mask, count);
          System.arraycopy(mask, 0, table, set * count, count);
          continue;
        }
        for (int i = 0; i < count; i++) {
          table[set * count + i] = table[lowest * count + i] & table[(set - lowest) * count + i];
          values[filled++] = table[set * count + i];
        }
      }
      out.shareXor(values, filled);
    }
  }
}
