package io.crypten4j.core.keeper;

/**
 * How a {@link SessionKeeper} is at one moment.
 *
 * @param isUp whether it has a session that is set up, and whose parties answer
 * @param detail why not, or else "up"
 * @param waiting the requests in the queue, without the one that runs
 * @param sessions how many sessions it has set up so far
 */
public record KeeperHealth(boolean isUp, String detail, int waiting, long sessions) {}
