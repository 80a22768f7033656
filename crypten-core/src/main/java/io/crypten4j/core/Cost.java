package io.crypten4j.core;

import java.time.Duration;

/**
 * An immutable reading of what a session has cost. The counts include work that is planned and not
 * yet finished. Only this library implements it.
 */
public interface Cost {
  /** How often the parties had to wait for each other. */
  long rounds();

  /** The payload that all parties sent each other, without framing. */
  long bytes();

  /** The payload that the dealer sent to all parties. */
  long dealerBytes();

  /** The time since the session opened. */
  Duration elapsed();

  /** The part of the time that this party spent receiving from the others. */
  Duration partyWait();

  /** The part of the time that this party spent receiving from the dealer. */
  Duration dealerWait();

  /** The cost of what came after an earlier reading. */
  Cost since(Cost earlier);
}
