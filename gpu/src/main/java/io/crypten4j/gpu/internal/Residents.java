package io.crypten4j.gpu.internal;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps unchanging arrays on the device, from their second use until they are garbage or the budget
 * needs their room. Most operands are used once, and never get memory of their own.
 */
final class Residents {
  private static final class Entry extends WeakReference<long[]> {
    private int uses;
    private long buffer;
    private long bytes;

    Entry(long[] words, ReferenceQueue<long[]> garbage) {
      super(words, garbage);
    }
  }

  private final CommandQueue queue;
  private final long budgetBytes;

  /** Arrays hash by identity. */
  private final Map<long[], Entry> entries = new WeakHashMap<>();

  private final Set<Entry> leastRecentFirst = new LinkedHashSet<>();
  private final ReferenceQueue<long[]> garbage = new ReferenceQueue<>();
  private long bytes;

  Residents(CommandQueue queue, long budgetBytes) {
    this.queue = queue;
    this.budgetBytes = budgetBytes;
  }

  /** Counts a use of an array that will never change. */
  void announce(long[] words) {
    if (words.length > 0 && (long) words.length * Long.BYTES <= budgetBytes / 2) {
      Entry entry = entries.computeIfAbsent(words, key -> new Entry(key, garbage));
      entry.uses = Math.min(2, entry.uses + 1);
    }
  }

  /** Whether the array is on the device, or will stay there once it is. */
  boolean keeps(long[] words) {
    Entry entry = entries.get(words);
    return entry != null && entry.uses > 1;
  }

  /** The buffer of an array that it {@link #keeps}. Two fit at once, whatever their sizes. */
  long buffer(long[] words) {
    for (Object dead = garbage.poll(); dead != null; dead = garbage.poll()) {
      evict((Entry) dead);
    }
    Entry entry = Objects.requireNonNull(entries.get(words));
    if (!leastRecentFirst.remove(entry)) {
      long needed = (long) words.length * Long.BYTES;
      while (bytes + needed > budgetBytes) {
        evict(leastRecentFirst.iterator().next());
      }
      long buffer = queue.allocate(needed);
      try {
        queue.write(buffer, words, 0, words.length);
      } catch (IllegalStateException e) {
        queue.release(buffer);
        throw e;
      }
      entry.buffer = buffer;
      entry.bytes = needed;
      bytes += needed;
    }
    leastRecentFirst.add(entry);
    return entry.buffer;
  }

  void evictAll() {
    while (!leastRecentFirst.isEmpty()) {
      evict(leastRecentFirst.iterator().next());
    }
  }

  private void evict(Entry entry) {
    if (leastRecentFirst.remove(entry)) {
      bytes -= entry.bytes;
      queue.release(entry.buffer);
    }
  }
}
