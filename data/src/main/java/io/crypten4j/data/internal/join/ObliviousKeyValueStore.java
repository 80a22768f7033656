package io.crypten4j.data.internal.join;

import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * An oblivious key-value store: a key's value is the XOR of the slots that its hash picks from a
 * band of 128. The slots are a random solution of those equations. So if the values look random,
 * all slots do, whatever the keys are, and any other key gets a random value.
 */
final class ObliviousKeyValueStore {
  private static final int BAND = 128;

  /** A value, like a slot, is this many consecutive words. */
  private final int width;

  private final long[] words;

  /** From {@link #words}: the slots, and then the seed of the keys' hashes. */
  ObliviousKeyValueStore(int width, long[] words) {
    this.width = width;
    this.words = words;
  }

  /** The length of {@link #words} for this many keys. */
  static int length(int keys, int width) {
    return width * (keys + keys / 4 + 2 * BAND) + 1;
  }

  /** The keys must be distinct. */
  static ObliviousKeyValueStore of(List<String> keys, int width, long[] values) {
    WordSource random = new Prg(Prg.freshKey()).stream(0);
    while (true) {
      ObliviousKeyValueStore map =
          new ObliviousKeyValueStore(width, new long[length(keys.size(), width)]);
      map.words[map.words.length - 1] = random.take(1)[0];
      // Very rarely the equations contradict each other, and another seed gives other ones.
      if (map.solve(keys, values, random)) {
        return map;
      }
    }
  }

  long[] words() {
    return words;
  }

  /** XORs the key's value into the value at an index. */
  void addValue(String key, long[] values, int index) {
    Band band = band(key);
    addSlots(band.start, band.low, values, index);
    addSlots(band.start + Long.SIZE, band.high, values, index);
  }

  /** Gaussian elimination, which keeps for each slot at most one equation that starts there. */
  private boolean solve(List<String> keys, long[] values, WordSource random) {
    long[] value = new long[width];
    long[] lows = new long[slots()];
    long[] highs = new long[slots()];
    for (int key = 0; key < keys.size(); key++) {
      Band band = band(keys.get(key));
      System.arraycopy(values, width * key, value, 0, width);
      while (lows[band.start] != 0) {
        addSlot(band.start, value, 0);
        if (!band.eliminate(lows[band.start], highs[band.start])) {
          return false;
        }
      }
      lows[band.start] = band.low;
      highs[band.start] = band.high;
      System.arraycopy(value, 0, words, width * band.start, width);
    }
    for (int slot = slots() - 1; slot >= 0; slot--) {
      if (lows[slot] == 0) {
        random.next(value, width);
        System.arraycopy(value, 0, words, width * slot, width);
      } else {
        addSlots(slot, lows[slot] & ~1L, words, slot);
        addSlots(slot + Long.SIZE, highs[slot], words, slot);
      }
    }
    return true;
  }

  private void addSlots(int start, long picked, long[] values, int index) {
    for (long rest = picked; rest != 0; rest &= rest - 1) {
      addSlot(start + Long.numberOfTrailingZeros(rest), values, index);
    }
  }

  private void addSlot(int slot, long[] values, int index) {
    for (int word = 0; word < width; word++) {
      values[width * index + word] ^= words[width * slot + word];
    }
  }

  private int slots() {
    return (words.length - 1) / width;
  }

  private Band band(String key) {
    byte[] seed = ByteBuffer.allocate(Long.BYTES).putLong(words[words.length - 1]).array();
    ByteBuffer hash = ByteBuffer.wrap(JoinHash.SLOTS.of(seed, key));
    return new Band(
        Math.floorMod(hash.getLong(), slots() - BAND + 1), hash.getLong() | 1, hash.getLong());
  }

  /** The slots of one equation, as bits from {@code start} on. The lowest bit is always set. */
  private static final class Band {
    int start;
    long low;
    long high;

    Band(int start, long low, long high) {
      this.start = start;
      this.low = low;
      this.high = high;
    }

    /** Subtracts an equation with the same start, and returns whether any slot is left. */
    boolean eliminate(long otherLow, long otherHigh) {
      low ^= otherLow;
      high ^= otherHigh;
      if (low == 0 && high == 0) {
        return false;
      }
      while ((low & 1) == 0) {
        low = (low >>> 1) | (high << 63);
        high >>>= 1;
        start++;
      }
      return true;
    }
  }
}
