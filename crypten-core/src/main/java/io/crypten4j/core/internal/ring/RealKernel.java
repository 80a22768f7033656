package io.crypten4j.core.internal.ring;

/** The same products on words that hold the raw bits of doubles. */
public final class RealKernel {
  public static final RingKernel INSTANCE = new LoopKernel(true);

  private RealKernel() {}
}
