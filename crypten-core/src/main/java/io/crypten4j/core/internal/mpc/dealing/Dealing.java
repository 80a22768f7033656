package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What every primitive needs at the dealer: the parties' masks, and a way to share a value. */
public final class Dealing {
  /** Takes the corrections for one party. */
  @FunctionalInterface
  public interface Outlet {
    void send(int party, long[] words, int count);
  }

  private final List<Prg> prgs;
  private final RingKernel kernel;
  private final Outlet outlet;
  private long[] scratch = new long[WordSource.CHUNK];

  public Dealing(List<Prg> prgs, RingKernel kernel, Outlet outlet) {
    this.kernel = kernel;
    this.prgs = prgs;
    this.outlet = outlet;
  }

  /** Spreads the dealer's traffic evenly over the parties. */
  public static int recipient(long id, int parties) {
    return (int) (((id * 0x9E3779B97F4A7C15L) >>> 33) % parties);
  }

  /**
   * A random share of a dealt value, from a stream that is never a mask. A party whose program has
   * drifted may use any id for a mask, and a correction must not cancel it.
   */
  public static WordSource dealtShare(Prg prg, long id) {
    return prg.stream(~id);
  }

  /** The generator that the dealer has in common with each party. */
  public List<Prg> prgs() {
    return prgs;
  }

  public RingKernel kernel() {
    return kernel;
  }

  /** A whole mask of ring elements. */
  public WordSource mask(Mask mask) {
    return mask instanceof Mask.Owned owned ? part(mask, owned.party()) : maskWithout(mask, -1);
  }

  /** The same as an array. */
  public long[] wholeMask(Mask mask, int length) {
    return mask instanceof Mask.Owned ? mask(mask).take(length) : mask(mask).takeInChunks(length);
  }

  /** A mask without the part of one party. */
  public WordSource maskWithout(Mask mask, int party) {
    return combined(
        IntStream.range(0, prgs.size())
            .filter(rank -> rank != party)
            .mapToObj(rank -> part(mask, rank))
            .toList(),
        Addition.RING);
  }

  /** One party's part of a mask. */
  public WordSource part(Mask mask, int party) {
    return mask.of(prgs.get(party), party);
  }

  /** A whole mask of bits. */
  public WordSource bitMask(long id) {
    return combined(prgs.stream().map(prg -> prg.stream(id)).toList(), Addition.XOR);
  }

  private WordSource combined(List<WordSource> parts, Addition addition) {
    return (into, count) -> {
      parts.get(0).next(into, count);
      for (int party = 1; party < parts.size(); party++) {
        long[] part = read(parts.get(party), count);
        if (addition == Addition.XOR) {
          xor(into, part, count);
        } else {
          add(into, part, count);
        }
      }
    };
  }

  /** Sends one party the first words of an array. */
  public void send(int party, long[] words, int count) {
    outlet.send(party, words, count);
  }

  public Output output(long id) {
    return new Output(id);
  }

  private long[] read(WordSource source, int count) {
    // A larger array is not kept, so that the dealer's memory does not depend on its past.
    long[] words = count > 8 * WordSource.CHUNK ? new long[count] : grown(count);
    source.next(words, count);
    return words;
  }

  private long[] grown(int count) {
    scratch = scratch.length < count ? new long[count] : scratch;
    return scratch;
  }

  private static void add(long[] values, long[] part, int count) {
    for (int i = 0; i < count; i++) {
      values[i] += part[i];
    }
  }

  private static void subtract(long[] values, long[] part, int count) {
    for (int i = 0; i < count; i++) {
      values[i] -= part[i];
    }
  }

  private static void xor(long[] values, long[] part, int count) {
    for (int i = 0; i < count; i++) {
      values[i] ^= part[i];
    }
  }

  /** Takes another party's share from some values, in the group that they are shared in. */
  @FunctionalInterface
  public interface Subtraction {
    void apply(long[] values, long[] part, int words);
  }

  /**
   * Shares values as a party reads them, chunk for chunk. A method that is given the values
   * overwrites them with the correction that it sends.
   */
  public final class Output {
    private final Stripes stripes;
    private final List<WordSource> streams;

    private Output(long id) {
      stripes = new Stripes(id, prgs.size());
      streams = prgs.stream().map(prg -> dealtShare(prg, id)).toList();
    }

    /**
     * Hands each random share of so many words to the consumer, and then sends the last party what
     * remains.
     */
    public void share(int words, Consumer<long[]> subtract, Supplier<long[]> remainder) {
      int recipient = stripes.next(words);
      for (int party = 0; party < streams.size(); party++) {
        if (party != recipient) {
          subtract.accept(read(streams.get(party), words));
        }
      }
      outlet.send(recipient, remainder.get(), words);
    }

    public void share(long[] values, int count, Subtraction subtraction) {
      share(count, part -> subtraction.apply(values, part, count), () -> values);
    }

    public void shareSum(long[] values, int count) {
      share(values, count, Dealing::subtract);
    }

    /** Shares values of which only the low bits matter. */
    public void shareSum(long[] values, int count, Lanes lanes) {
      share(values, lanes.pack(values, count), lanes::subtract);
    }

    public void shareXor(long[] values, int count) {
      share(values, count, Dealing::xor);
    }

    /** Shares a whole array in the usual chunks. */
    public void shareAll(long[] values) {
      long[] chunk = WordSource.buffer(values.length);
      for (int at = 0; at < values.length; at += chunk.length) {
        int count = Math.min(chunk.length, values.length - at);
        System.arraycopy(values, at, chunk, 0, count);
        shareSum(chunk, count);
      }
    }
  }
}
