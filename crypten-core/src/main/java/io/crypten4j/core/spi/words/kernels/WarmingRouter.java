package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.Multiplier;
import io.crypten4j.core.spi.words.kernels.products.Product;
import io.crypten4j.core.spi.words.kernels.products.Router;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Starts on scalar code. Loading and compiling vector code takes about a second, so another thread
 * tries that only once the products so far have taken about as long.
 */
final class WarmingRouter implements Router {
  /** A trial is also lost if the compiler is too busy, so it is repeated, ever more rarely. */
  private static final int BACK_OFF = 8;

  private final Supplier<Router> trial;

  /** The multiply-adds until the next trial. It is not positive during one, or after a win. */
  private final AtomicLong remaining;

  private volatile long interval;
  private volatile Router current = SCALAR;

  /** The trial returns the router to go on with, and first runs after so many multiply-adds. */
  WarmingRouter(long firstTrialWork, Supplier<Router> trial) {
    this.trial = trial;
    interval = firstTrialWork;
    remaining = new AtomicLong(firstTrialWork);
  }

  @Override
  public Multiplier route(Product product) {
    long work = (long) product.work();
    long before = remaining.get() > 0 ? remaining.getAndAdd(-work) : 0;
    if (before > 0 && before <= work) {
      Thread thread = new Thread(this::runTrial, "crypten4j-kernel-trial");
      thread.setDaemon(true);
      thread.start();
    }
    return current.route(product);
  }

  private void runTrial() {
    Router winner = trial.get();
    current = winner;
    if (winner.equals(SCALAR)) {
      long longer = interval * BACK_OFF;
      interval = longer;
      remaining.set(longer);
    }
  }

  @Override
  public double multiplyAddCost(double shortestSide) {
    return current.multiplyAddCost(shortestSide);
  }
}
