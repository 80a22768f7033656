package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.internal.fixed.LimbProduct;

/**
 * Whether this thread is finding gradients. They are small by nature, and those of a loss start as
 * public numbers, whose size would otherwise have no say in the plan.
 */
public final class Backpropagation {
  private static final ThreadLocal<Boolean> RUNNING = ThreadLocal.withInitial(() -> false);

  private Backpropagation() {}

  public static void run(Runnable pass) {
    boolean before = RUNNING.get();
    RUNNING.set(true);
    try {
      pass.run();
    } finally {
      RUNNING.set(before);
    }
  }

  static boolean isRunning() {
    return RUNNING.get();
  }

  static LimbProduct.Purpose purposeOfProducts() {
    return isRunning() ? LimbProduct.Purpose.GRADIENT : LimbProduct.Purpose.ORDINARY;
  }
}
