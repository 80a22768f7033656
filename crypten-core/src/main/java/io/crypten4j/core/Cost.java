package io.crypten4j.core;

import java.time.Duration;

/**
 * What a session has cost so far. The counts include work that is planned and not yet finished.
 *
 * @param rounds how often the parties had to wait for each other
 * @param bytes the payload that all parties sent each other, without framing
 * @param dealerBytes the payload that the dealer sent to all parties
 * @param elapsed the time since the session opened
 * @param partyWait the part of it that this party spent receiving from the others
 * @param dealerWait the part of it that this party spent receiving from the dealer
 */
public record Cost(
    long rounds,
    long bytes,
    long dealerBytes,
    Duration elapsed,
    Duration partyWait,
    Duration dealerWait) {
  /** The cost of what came after an earlier reading. */
  public Cost since(Cost earlier) {
    return new Cost(
        rounds - earlier.rounds,
        bytes - earlier.bytes,
        dealerBytes - earlier.dealerBytes,
        elapsed.minus(earlier.elapsed),
        partyWait.minus(earlier.partyWait),
        dealerWait.minus(earlier.dealerWait));
  }
}
