package io.crypten4j.core;

/** A simulation met a value that fixed point cannot hold. A real run would be silently wrong. */
public final class OverflowException extends ArithmeticException {
  private static final long serialVersionUID = 1L;

  /** The message names the operation and the user's line. */
  public OverflowException(String message) {
    super(message);
  }
}
