package io.crypten4j.data.internal.join;

import io.crypten4j.data.DataException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Cuckoo hashing: an id may lie in one bin of each third of the table. A <em>token</em> is an id
 * with one of those three choices, and is numbered {@code CHOICES * row + choice}.
 */
record CuckooTable(int bins, long seed) {
  static final int CHOICES = 3;

  private static final double BINS_AN_ID = 1.27;
  private static final int LARGE = 4096;
  private static final int NONE = -1;

  /** The ids then fit, but for a chance below 2^-40. Small tables need more bins for each. */
  static CuckooTable forIds(int ids, long seed) {
    double bins = Math.min(2.0 * ids + 400, BINS_AN_ID * Math.max(ids, LARGE));
    return new CuckooTable(CHOICES * (int) Math.ceil(bins / CHOICES), seed);
  }

  static String token(List<String> keys, int token) {
    return token % CHOICES + keys.get(token / CHOICES);
  }

  /** The bin of every token. */
  int[] binsOfTokens(List<String> keys) {
    byte[] context = ByteBuffer.allocate(Long.BYTES).putLong(seed).array();
    int third = bins / CHOICES;
    int[] found = new int[CHOICES * keys.size()];
    for (int row = 0; row < keys.size(); row++) {
      ByteBuffer hash = ByteBuffer.wrap(JoinHash.BINS.of(context, keys.get(row)));
      for (int choice = 0; choice < CHOICES; choice++) {
        found[CHOICES * row + choice] = choice * third + Math.floorMod(hash.getLong(), third);
      }
    }
    return found;
  }

  /**
   * One token for each row, no two in one bin. A breadth-first search finds them whenever they
   * exist. If not, another seed would tell the other owners something of the ids, so the join
   * fails.
   */
  int[] place(int[] binsOfTokens) {
    int[] chosen = new int[binsOfTokens.length / CHOICES];
    int[] occupant = new int[bins];
    int[] reachedBy = new int[bins];
    int[] searchedFor = new int[bins];
    Arrays.fill(occupant, NONE);
    Arrays.fill(searchedFor, NONE);
    for (int row = 0; row < chosen.length; row++) {
      Queue<Integer> movable = new ArrayDeque<>(List.of(row));
      int free = NONE;
      while (free == NONE) {
        if (movable.isEmpty()) {
          throw new DataException(
              "the ids did not fit the join's hash table, which happens by rare chance; run again");
        }
        int first = CHOICES * movable.remove();
        for (int token = first; token < first + CHOICES && free == NONE; token++) {
          int bin = binsOfTokens[token];
          if (searchedFor[bin] != row) {
            searchedFor[bin] = row;
            reachedBy[bin] = token;
            if (occupant[bin] == NONE) {
              free = bin;
            } else {
              movable.add(occupant[bin]);
            }
          }
        }
      }
      while (free != NONE) {
        int mover = reachedBy[free] / CHOICES;
        int left = mover == row ? NONE : binsOfTokens[chosen[mover]];
        chosen[mover] = reachedBy[free];
        occupant[free] = mover;
        free = left;
      }
    }
    return chosen;
  }
}
