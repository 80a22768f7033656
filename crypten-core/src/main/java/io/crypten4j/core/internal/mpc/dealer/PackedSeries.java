package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.internal.mpc.dealing.SeriesTerms;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.ring.Counts;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A {@link FourierSeries} for results that need fewer digits. Its sum is taken modulo {@code 2^42}
 * or {@code 2^48}, in the top bits of a word, so the spare bits of two or three dealt terms carry
 * one more.
 *
 * @param carriers how many terms carry the next
 */
record PackedSeries(int carriers) {
  /**
   * The dealt terms' rounding is scaled down by the coefficients, so these get more of the bits.
   */
  private static final int COEFFICIENTS_LEAD = 3;

  /**
   * With so many bits beyond twice the result's, the roundings add about a tenth of its last place.
   */
  private static final int GUARD_BITS = 5;

  /** The narrowest that keeps so many fractional bits of a result at this scale, if any does. */
  static Optional<PackedSeries> keeping(int accurateBits, int scale) {
    return Stream.of(new PackedSeries(2), new PackedSeries(3))
        .filter(packed -> scale - packed.spareBits() >= 2 * accurateBits + GUARD_BITS)
        .findFirst();
  }

  private int spareBits() {
    return Counts.ceilDiv(Long.SIZE, carriers + 1);
  }

  AdditiveShare plan(
      OnlinePhase online, AdditiveShare x, long multiplier, Series series, int scale) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    int terms = 2 * series.cosines().length;
    int bits = scale - spareBits();
    int dealtBits = (bits - COEFFICIENTS_LEAD) / 2;
    RequestArguments arguments =
        new RequestArguments()
            .ids(id)
            .add(masked.mask())
            .add(carriers, dealtBits, length, multiplier, terms / 2);
    Request request =
        Gadget.PACKED_SERIES.request(arguments, (long) length * (terms - terms / (carriers + 1)));
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          Arrays.fill(out, online.firstOnly() & Math.round(Math.scalb(series.constant(), scale)));
          Group group = new Group(this, terms, length);
          WordSource dealt = online.dealt(id);
          SeriesTerms.ofOpened(
              masked.opened().words(),
              multiplier,
              series,
              bits - dealtBits,
              (factors, at, count) -> group.addProducts(dealt, factors, out, at, count));
          return out;
        };
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    PackedSeries packed = new PackedSeries(in.integer(2, 3));
    int dealtBits = in.integer(1, Integer.SIZE);
    int length = in.length();
    long multiplier = in.word();
    int harmonics = SeriesTerms.harmonics(in);
    Group group = new Group(packed, 2 * harmonics, length);
    SeriesTerms.ofMasks(
        masks,
        length,
        multiplier,
        harmonics,
        dealtBits,
        (terms, at, count) -> group.write(out, terms, count));
  }

  /**
   * The terms that travel together, of one run of elements. The last group of a run may be short.
   */
  private static final class Group {
    private final int carriers;
    private final int spare;
    private final int terms;
    private final long[][] rows;
    private final long[] words;
    private int term;

    Group(PackedSeries packed, int terms, int length) {
      this.carriers = packed.carriers;
      this.spare = packed.spareBits();
      this.terms = terms;
      this.rows = new long[carriers + 1][Math.min(SeriesTerms.CHUNK, length)];
      this.words = new long[carriers * rows[0].length];
    }

    /** Adds a party's shares of the next term, times their factors. */
    void addProducts(WordSource dealt, long[] factors, long[] sums, int at, int count) {
      int row = term % rows.length;
      if (row == 0) {
        dealt.next(words, Math.min(carriers, terms - term) * count);
        Arrays.fill(rows[carriers], 0);
      }
      term = (term + 1) % terms;
      if (row < carriers) {
        addCarrier(row, factors, sums, at, count);
      } else {
        addCarried(rows[carriers], factors, sums, at, count);
      }
    }

    private void addCarrier(int row, long[] factors, long[] sums, int at, int count) {
      long[] carried = rows[carriers];
      long top = -1L << spare;
      int from = row * count;
      int place = place(row);
      for (int i = 0; i < count; i++) {
        long word = words[from + i];
        sums[at + i] += factors[i] * (word & top);
        carried[i] |= (word & ~top) << place;
      }
    }

    private static void addCarried(long[] carried, long[] factors, long[] sums, int at, int count) {
      for (int i = 0; i < count; i++) {
        sums[at + i] += factors[i] * carried[i];
      }
    }

    /** Where a carrier's spare bits lie in the term that it carries. */
    private int place(int row) {
      return Long.SIZE - spare * (row + 1);
    }

    /** Takes the dealer's next term, and shares the group once it is whole. */
    void write(Dealing.Output out, long[] values, int count) {
      int row = term % rows.length;
      shift(values, spare, rows[row], count);
      term = (term + 1) % terms;
      if (row == carriers || term == 0) {
        int sent = Math.min(carriers, row + 1);
        if (row < carriers) {
          Arrays.fill(rows[carriers], 0);
        }
        out.share(sent * count, part -> subtract(part, sent, count), () -> pack(sent, count));
      }
    }

    private static void shift(long[] values, int bits, long[] into, int count) {
      for (int i = 0; i < count; i++) {
        into[i] = values[i] << bits;
      }
    }

    private void subtract(long[] packed, int sent, int count) {
      long top = -1L << spare;
      long[] carried = rows[carriers];
      for (int row = 0; row < sent; row++) {
        long[] carrier = rows[row];
        int from = row * count;
        int place = place(row);
        for (int i = 0; i < count; i++) {
          long word = packed[from + i];
          carrier[i] -= word & top;
          carried[i] -= (word & ~top) << place;
        }
      }
    }

    private long[] pack(int sent, int count) {
      long low = ~(-1L << spare);
      long[] carried = rows[carriers];
      for (int row = 0; row < sent; row++) {
        long[] carrier = rows[row];
        int to = row * count;
        int place = place(row);
        for (int i = 0; i < count; i++) {
          words[to + i] = carrier[i] | (carried[i] >>> place & low);
        }
      }
      return words;
    }
  }
}
