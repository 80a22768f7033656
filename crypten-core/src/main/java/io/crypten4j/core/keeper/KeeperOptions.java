package io.crypten4j.core.keeper;

import io.crypten4j.core.Settings;
import java.time.Duration;

/**
 * How a {@link SessionKeeper} runs. Immutable. Parties must agree on the requester and the settings
 * only.
 */
public final class KeeperOptions {
  private static final int MAX_QUEUE_LENGTH = 1_000_000;
  private static final Duration LONGEST = Duration.ofDays(365);

  final String requester;
  final Settings settings;
  final int queueLength;
  final Duration sessionWait;
  final Duration runLimit;
  final Duration closeWait;

  private KeeperOptions(
      String requester,
      Settings settings,
      int queueLength,
      Duration sessionWait,
      Duration runLimit,
      Duration closeWait) {
    this.requester = requester;
    this.settings = settings;
    this.queueLength = queueLength;
    this.sessionWait = sessionWait;
    this.runLimit = runLimit;
    this.closeWait = closeWait;
  }

  /**
   * Names the one party that makes requests. The queue takes 256, a request waits 30 seconds for a
   * session and may run for 10 minutes, and closing waits 10 seconds.
   */
  public static KeeperOptions forRequester(String party) {
    return new KeeperOptions(
        party,
        Settings.defaults(),
        256,
        Duration.ofSeconds(30),
        Duration.ofMinutes(10),
        Duration.ofSeconds(10));
  }

  /** Sets each session's protocol, precision and network. A traffic limit holds for each anew. */
  public KeeperOptions withSettings(Settings other) {
    return new KeeperOptions(requester, other, queueLength, sessionWait, runLimit, closeWait);
  }

  /** Sets how many requests may wait, besides the one that runs. */
  public KeeperOptions withQueueLength(int requests) {
    if (requests < 1 || requests > MAX_QUEUE_LENGTH) {
      throw new IllegalArgumentException(
          "the queue's length is " + requests + "; expected 1 to " + MAX_QUEUE_LENGTH);
    }
    return new KeeperOptions(requester, settings, requests, sessionWait, runLimit, closeWait);
  }

  /** Sets how long a request waits while there is no session. Zero fails it without waiting. */
  public KeeperOptions withSessionWait(Duration time) {
    check("the wait for a session", time, 0);
    return new KeeperOptions(requester, settings, queueLength, time, runLimit, closeWait);
  }

  /** Sets how long one request may run, before this party gives up the session for a new one. */
  public KeeperOptions withRunLimit(Duration time) {
    check("the run limit", time, 1);
    return new KeeperOptions(requester, settings, queueLength, sessionWait, time, closeWait);
  }

  /** Sets how long closing lets the requests that were accepted go on. */
  public KeeperOptions withCloseWait(Duration time) {
    check("the wait at closing", time, 0);
    return new KeeperOptions(requester, settings, queueLength, sessionWait, runLimit, time);
  }

  private static void check(String what, Duration time, int leastMillis) {
    if (time.compareTo(Duration.ofMillis(leastMillis)) < 0 || time.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          what + " is " + time + "; expected " + leastMillis + " ms to 365 days");
    }
  }
}
