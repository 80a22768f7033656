package io.crypten4j.core;

/**
 * A result was not revealed, saved or exported, because it would have been wrong. In a real run
 * every party gets this, learns no more than that, and may go on with other tensors. A simulation
 * names the place, and also throws it for a result that has lost its precision.
 */
public final class OverflowException extends ArithmeticException {
  private static final long serialVersionUID = 1L;

  /** The message says what is known of the place. */
  public OverflowException(String message) {
    super(message);
  }
}
