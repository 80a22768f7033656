package io.crypten4j.core.stock;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.internal.engine.Forecast;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.spi.tensor.Context;
import java.util.function.Supplier;

/**
 * The dealer's material for work that repeats, kept in memory so that the work does not wait for
 * it.
 *
 * <pre>{@code
 * Stock stock = Stock.of(mpc, 500_000_000);
 * while (true) {
 *   Tensor query = Tensor.secret(client, () -> nextQuery());
 *   PlainTensor answer = stock.use(() -> model.forward(query).reveal());
 * }
 * }</pre>
 *
 * <p>After each use, the dealer sends what the same work would need again, while the program goes
 * on. Work that differs gives the right result too: it asks the dealer as usual, after the refill
 * has arrived. Nothing is written to disk, and nothing is used twice. Every party must make the
 * same calls. Only the {@code dealer} protocol keeps a stock; under the others, the work just runs.
 */
public final class Stock {
  private final Context context;
  private final long maxBytes;
  private final Forecast forecast;

  private Stock(Context context, long maxBytes) {
    this.context = context;
    this.maxBytes = maxBytes;
    this.forecast = new Forecast(maxBytes);
  }

  /**
   * An empty stock.
   *
   * @param maxBytes the most that all parties together keep of it. Zero keeps nothing
   */
  public static Stock of(Session session, long maxBytes) {
    if (maxBytes < 0) {
      throw new IllegalArgumentException(
          "the stock's size is " + maxBytes + " bytes; expected 0 or more");
    }
    return new Stock(Context.of(session), maxBytes);
  }

  /**
   * Runs the work on what is in stock, and orders the refill. Reveal inside it, or the reveal waits
   * for the refill.
   */
  public <T> T use(Supplier<T> work) {
    if (maxBytes == 0 || context.session().settings().protocol() != Protocol.DEALER) {
      return work.get();
    }
    Schedule schedule = context.backend().schedule();
    record("use a stock of " + maxBytes + " bytes", () -> schedule.follow(forecast));
    try {
      T result = work.get();
      // Tests for overflow that wait would otherwise fall into some runs and not into others.
      record("refill a stock", context.planner().alarms()::plan);
      schedule.orderAhead();
      return result;
    } finally {
      schedule.stopFollowing();
    }
  }

  /** Waits until all refills have arrived here. */
  public void awaitRefill() {
    record("wait for a stock", context.backend().schedule()::awaitDeliveries);
    context.finish();
  }

  /** How many of the dealer's bytes the last use took from the stock, at all parties together. */
  public long servedBytes() {
    return forecast.servedBytes();
  }

  private void record(String operation, Runnable plan) {
    context
        .transcript()
        .recordQuietly(
            () -> operation,
            () -> {
              plan.run();
              return true;
            });
  }
}
