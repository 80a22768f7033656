package io.crypten4j.federated.serving;

import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.Coverage;
import java.time.Duration;

/** How one server runs. Immutable. */
public final class ServerOptions {
  private static final int MAX_QUERIES = 65_536;

  private final String job;
  private final Settings settings;
  private final int queueLength;
  private final int queriesPerClient;
  private final int batchSize;
  private final Duration expiry;
  private final long stockBytes;

  private ServerOptions(
      String job,
      Settings settings,
      int queueLength,
      int queriesPerClient,
      int batchSize,
      Duration expiry,
      long stockBytes) {
    requireWithin("the queue's length", queueLength, MAX_QUERIES);
    requireWithin("the number of queries for each client", queriesPerClient, MAX_QUERIES);
    requireWithin("the batch size", batchSize, MAX_QUERIES);
    if (expiry.isNegative() || expiry.isZero()) {
      throw new IllegalArgumentException("the expiry is " + expiry + "; expected more than 0");
    }
    if (stockBytes < 0) {
      throw new IllegalArgumentException(
          "the stock's size is " + stockBytes + " bytes; expected 0 or more");
    }
    this.stockBytes = stockBytes;
    this.job = job;
    this.settings = settings;
    this.queueLength = queueLength;
    this.queriesPerClient = queriesPerClient;
    this.batchSize = batchSize;
    this.expiry = expiry;
  }

  /**
   * A queue of 256 with 16 for each client, batches of 16, an expiry of a minute, and a stock of
   * 256 MB. All servers and clients must name the same job.
   */
  public static ServerOptions forJob(String job) {
    return new ServerOptions(
        job, Settings.defaults(), 256, 16, 16, Duration.ofMinutes(1), 256_000_000);
  }

  /** Sets the protocol, the precision and the time-outs between the servers. */
  public ServerOptions withSettings(Settings other) {
    Coverage.requireTrustedParties(other, "the inference service");
    return new ServerOptions(
        job, other, queueLength, queriesPerClient, batchSize, expiry, stockBytes);
  }

  /** Sets the most queries that wait for an answer. The first server's counts. */
  public ServerOptions withQueueLength(int queries) {
    return new ServerOptions(
        job, settings, queries, queriesPerClient, batchSize, expiry, stockBytes);
  }

  /** Sets the most queries and uncollected answers that this server holds for one client. */
  public ServerOptions withQueriesPerClient(int queries) {
    return new ServerOptions(job, settings, queueLength, queries, batchSize, expiry, stockBytes);
  }

  /** Sets the most queries that run together. The first server's counts. */
  public ServerOptions withBatchSize(int queries) {
    return new ServerOptions(
        job, settings, queueLength, queriesPerClient, queries, expiry, stockBytes);
  }

  /** Sets how long a half-sent query or an uncollected answer is kept. */
  public ServerOptions withExpiry(Duration time) {
    return new ServerOptions(
        job, settings, queueLength, queriesPerClient, batchSize, time, stockBytes);
  }

  /**
   * Sets the most of the dealer's material that the servers together keep for the next batch. The
   * least of all servers' counts.
   */
  public ServerOptions withStockBytes(long bytes) {
    return new ServerOptions(
        job, settings, queueLength, queriesPerClient, batchSize, expiry, bytes);
  }

  /** The job's name. */
  public String job() {
    return job;
  }

  /** The settings of the servers' session, which their dealer needs too. */
  public Settings settings() {
    return settings;
  }

  /** The most queries that wait for an answer. */
  public int queueLength() {
    return queueLength;
  }

  /** The most queries and uncollected answers that are held for one client. */
  public int queriesPerClient() {
    return queriesPerClient;
  }

  /** The most queries that run together. */
  public int batchSize() {
    return batchSize;
  }

  /** How long a half-sent query or an uncollected answer is kept. */
  public Duration expiry() {
    return expiry;
  }

  /** The most of the dealer's material that is kept for the next batch. */
  public long stockBytes() {
    return stockBytes;
  }

  static void requireWithin(String what, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(what + " is " + value + "; expected 1 to " + most);
    }
  }
}
