package io.crypten4j.core.internal.ring;

/** The kernels of the ring. */
public final class RingKernels {
  private static final RingKernel SCALAR = new LoopKernel(false);

  private RingKernels() {}

  /** The fastest kernel for this CPU. */
  public static RingKernel best() {
    return SCALAR;
  }

  /** The kernel that needs no Vector API. */
  public static RingKernel scalar() {
    return SCALAR;
  }
}
