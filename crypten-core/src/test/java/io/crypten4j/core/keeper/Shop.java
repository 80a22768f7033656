package io.crypten4j.core.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What the tests' keepers serve: a shop's rows times a vendor's weights. */
final class Shop {
  static final RequestType<double[], Double> SCORE = new RequestType<>("score");

  /** Like {@link #SCORE}, but its input waits for {@link #gate}. */
  static final RequestType<double[], Double> HELD = new RequestType<>("held");

  static final KeeperOptions OPTIONS =
      KeeperOptions.forRequester("shop")
          .withSessionWait(Duration.ofMinutes(2))
          .withCloseWait(Duration.ofMinutes(2));

  static final List<String> PARTIES = List.of("vendor", "shop");

  final Semaphore entered = new Semaphore(0);
  final Semaphore gate = new Semaphore(0);

  /** The first element of each row that was shared. */
  final List<Double> shared = new CopyOnWriteArrayList<>();

  /** The row whose score is twice this number. */
  static double[] row(double number) {
    return new double[] {number, 0};
  }

  static List<String> parties(Protocol protocol) {
    return protocol == Protocol.THREE_PARTY ? List.of("shop", "auditor", "vendor") : PARTIES;
  }

  static KeeperOptions options(Protocol protocol) {
    return OPTIONS.withSettings(Settings.defaults().withProtocol(protocol));
  }

  void setUp(Session mpc, Handlers handlers) {
    ArithmeticSharedTensor weights =
        mpc.share(mpc.party("vendor"), () -> PlainTensor.of(2.0, 65_536));
    Function<Placed<double[]>, Optional<Double>> score =
        row ->
            row.share(this::noted).mul(weights).sum().revealTo(row.party()).map(PlainTensor::item);
    handlers.add(SCORE, score);
    handlers.add(
        HELD,
        row -> {
          row.use(
              unused -> {
                entered.release();
                gate.acquireUninterruptibly();
              });
          return score.apply(row);
        });
  }

  private PlainTensor noted(double[] row) {
    shared.add(row[0]);
    return PlainTensor.of(row);
  }

  /** Returns once the request is in its handler. */
  CompletableFuture<Double> hold(SessionKeeper keeper, double number) {
    CompletableFuture<Double> held = keeper.submit(HELD, row(number));
    entered.acquireUninterruptibly();
    return held;
  }

  static void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(2_000_000);
      assertThat(Thread.currentThread().isInterrupted()).as("the test has timed out").isFalse();
    }
  }

  static Throwable failure(CompletableFuture<?> result) {
    return result.handle((value, failure) -> failure).join();
  }
}
