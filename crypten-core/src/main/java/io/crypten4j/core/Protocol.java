package io.crypten4j.core;

import java.util.Locale;

/** How parties compute, and so whom they must trust. All assume that parties follow the program. */
public enum Protocol {
  /**
   * Two or more parties, and a dealer who sees operations and shapes only, and colludes with none.
   */
  DEALER,

  /**
   * One thread plays every party, in the clear: never private. It uses the fixed point of {@link
   * #DEALER} and counts its cost, and throws {@link OverflowException} at the first overflow.
   */
  SIMULATE;

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
