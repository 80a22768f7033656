package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.BlockedKernel;
import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Races vector code against scalar code on a small product. That gets it compiled, and shows when
 * it has been.
 */
final class TileTrial {
  private static final int ROWS = 48;
  private static final int SIDE = 96;

  /** The first rounds have few rows and steps, as uncompiled vector code crawls. */
  private static final int SMALL_SIDE = 32;

  private static final int LEAST_ROUNDS = 8;
  private static final int MOST_ROUNDS = 250;

  /** Code within this factor of the scalar time has been compiled, at least in its inner loops. */
  private static final int CLOSE = 3;

  private static final int MOST_CLOSE_ROUNDS = 60;
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** Leaves the core to the compiler, which drops a method that has been idle for 50 ms. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final long[] words = new long[SIDE * SIDE];
  private final long[] out = new long[ROWS * SIDE];

  private TileTrial() {}

  /** Takes up to some seconds, mostly asleep. */
  static boolean isQuicker(Router challenger, Router holder) {
    return new TileTrial()
        .race(new BlockedKernel("challenger", challenger), new BlockedKernel("holder", holder));
  }

  private boolean race(RingKernel challenger, RingKernel holder) {
    // The least times count, since other threads take the core at any moment.
    long toBeat = Long.MAX_VALUE;
    int closeRounds = 0;
    for (int round = 0; round < MOST_ROUNDS && closeRounds < MOST_CLOSE_ROUNDS; round++) {
      toBeat = Math.min(toBeat, time(holder, ROWS, SIDE));
      if (leastTime(challenger, SMALL_SIDE, SMALL_SIDE) < CLOSE * toBeat) {
        long time = leastTime(challenger, ROWS, SIDE);
        if (time < toBeat && round >= LEAST_ROUNDS) {
          return true;
        }
        closeRounds += time < CLOSE * toBeat ? 1 : 0;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return false;
  }

  private long leastTime(RingKernel kernel, int rows, int depth) {
    long least = Long.MAX_VALUE;
    for (long start = System.nanoTime(); System.nanoTime() - start < ROUND_NANOS; ) {
      least = Math.min(least, time(kernel, rows, depth));
    }
    return least;
  }

  private long time(RingKernel kernel, int rows, int depth) {
    long start = System.nanoTime();
    kernel.addProduct(
        Matrix.dense(words, 0, rows, depth), Matrix.dense(words, 0, depth, SIDE), out, 0);
    return System.nanoTime() - start;
  }
}
