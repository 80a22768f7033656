package io.crypten4j.federated.serving;

import io.crypten4j.core.Settings;
import java.time.Duration;

/**
 * How one server runs.
 *
 * @param job equal at all servers and clients
 * @param queueLength the most queries that wait for an answer; the first server's counts
 * @param perClient the most queries and uncollected answers that this server holds for one client
 * @param batchSize the most queries that run together; the first server's counts
 * @param expiry how long a half-sent query or an uncollected answer is kept
 */
public record ServerOptions(
    String job, Settings settings, int queueLength, int perClient, int batchSize, Duration expiry) {
  private static final int MAX_QUERIES = 65_536;

  /** Refuses limits that are out of range. */
  public ServerOptions {
    requireWithin("the queue's length", queueLength, MAX_QUERIES);
    requireWithin("the number of queries for each client", perClient, MAX_QUERIES);
    requireWithin("the batch size", batchSize, MAX_QUERIES);
    if (expiry.isNegative() || expiry.isZero()) {
      throw new IllegalArgumentException("the expiry is " + expiry + "; expected more than 0");
    }
  }

  /** A queue of 256 with 16 for each client, batches of 16, and an expiry of a minute. */
  public static ServerOptions forJob(String job) {
    return new ServerOptions(job, Settings.defaults(), 256, 16, 16, Duration.ofMinutes(1));
  }

  /** With another protocol, precision or time-outs. */
  public ServerOptions withSettings(Settings other) {
    return new ServerOptions(job, other, queueLength, perClient, batchSize, expiry);
  }

  /** With other limits on the queue. */
  public ServerOptions withQueue(int length, int forEachClient) {
    return new ServerOptions(job, settings, length, forEachClient, batchSize, expiry);
  }

  /** With another batch size. */
  public ServerOptions withBatchSize(int size) {
    return new ServerOptions(job, settings, queueLength, perClient, size, expiry);
  }

  /** With another expiry. */
  public ServerOptions withExpiry(Duration time) {
    return new ServerOptions(job, settings, queueLength, perClient, batchSize, time);
  }

  static void requireWithin(String what, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(what + " is " + value + "; expected 1 to " + most);
    }
  }
}
