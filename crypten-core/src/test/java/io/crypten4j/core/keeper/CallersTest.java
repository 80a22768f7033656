package io.crypten4j.core.keeper;

import static io.crypten4j.core.keeper.Shop.HELD;
import static io.crypten4j.core.keeper.Shop.OPTIONS;
import static io.crypten4j.core.keeper.Shop.PARTIES;
import static io.crypten4j.core.keeper.Shop.SCORE;
import static io.crypten4j.core.keeper.Shop.failure;
import static io.crypten4j.core.keeper.Shop.options;
import static io.crypten4j.core.keeper.Shop.row;
import static io.crypten4j.core.keeper.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Callers that give up, crowd the queue, or close the keeper. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CallersTest {
  private final Shop shop = new Shop();

  private SessionKeeper keeper(KeeperOptions options) {
    return SessionKeeper.local(PARTIES, options, shop::setUp);
  }

  @Test
  void cancellingDropsAWaitingRequestAndLetsARunningOneEnd() {
    try (SessionKeeper keeper = keeper(OPTIONS)) {
      CompletableFuture<Double> running = shop.hold(keeper, 1);
      CompletableFuture<Double> waiting = keeper.submit(SCORE, row(2));
      CompletableFuture<Double> innocent = keeper.submit(SCORE, row(3));

      assertThat(running.cancel(true)).isTrue();
      assertThat(waiting.cancel(true)).isTrue();
      assertThatThrownBy(() -> keeper.call(SCORE, row(4), Duration.ofMillis(1)))
          .isInstanceOf(TimeoutException.class);
      assertThat(keeper.health().waiting()).isOne();
      shop.gate.release();

      assertThat(innocent.join()).isEqualTo(6);
      assertThat(shop.shared).containsExactly(1.0, 3.0);
      assertThat(keeper.health().sessions()).isOne();
    }
  }

  @Test
  void anInterruptBeforeOrDuringACallSpoilsNoOther() throws InterruptedException {
    try (SessionKeeper keeper = keeper(OPTIONS)) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> keeper.call(SCORE, row(1)))
          .isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();

      AtomicBoolean staysInterrupted = new AtomicBoolean();
      Thread caller =
          new Thread(
              () -> {
                try {
                  keeper.call(HELD, row(2));
                } catch (CancellationException e) {
                  staysInterrupted.set(Thread.interrupted());
                }
              });
      caller.start();
      shop.entered.acquire();
      caller.interrupt();
      caller.join();
      shop.gate.release();

      assertThat(staysInterrupted).isTrue();
      assertThat(keeper.call(SCORE, row(3))).isEqualTo(6);
      assertThat(shop.shared).containsExactly(2.0, 3.0);
      assertThat(keeper.health().sessions()).isOne();
    }
  }

  @Test
  void aFullQueueRefusesUntilAPlaceIsFree() {
    try (SessionKeeper keeper = keeper(OPTIONS.withQueueLength(1))) {
      CompletableFuture<Double> running = shop.hold(keeper, 1);
      CompletableFuture<Double> waiting = keeper.submit(SCORE, row(2));
      assertThatThrownBy(() -> keeper.call(SCORE, row(3)))
          .isInstanceOf(RejectedExecutionException.class);

      waiting.cancel(false);
      CompletableFuture<Double> next = keeper.submit(SCORE, row(4));
      shop.gate.release();

      assertThat(List.of(running.join(), next.join())).containsExactly(2.0, 8.0);
    }
  }

  @Test
  void whatIsChainedToAResultMayCallTheKeeper() {
    try (SessionKeeper keeper = keeper(OPTIONS)) {
      CompletableFuture<Double> twice =
          shop.hold(keeper, 1).thenApply(score -> keeper.call(SCORE, row(score)));
      shop.gate.release();

      assertThat(twice.join()).isEqualTo(4);
    }
  }

  @Test
  void closingFinishesWhatWasAccepted() throws InterruptedException {
    SessionKeeper keeper = keeper(OPTIONS);
    CompletableFuture<Double> running = shop.hold(keeper, 1);
    CompletableFuture<Double> waiting = keeper.submit(SCORE, row(2));

    new Thread(keeper::close).start();
    until(() -> keeper.health().detail().equals("the keeper is closed"));
    assertThatThrownBy(() -> keeper.call(SCORE, row(3)))
        .isInstanceOf(SessionUnavailableException.class);
    shop.gate.release();
    keeper.await();

    assertThat(running).isCompletedWithValue(2.0);
    assertThat(waiting).isCompletedWithValue(4.0);
  }

  @Test
  void closingFailsWhatTakesLongerThanItsWait() {
    SessionKeeper keeper = keeper(OPTIONS.withCloseWait(Duration.ZERO));
    List<CompletableFuture<Double>> requests =
        List.of(shop.hold(keeper, 1), keeper.submit(SCORE, row(2)));

    keeper.close();

    assertThat(requests).allMatch(CompletableFuture::isDone);
    assertThat(requests.stream().map(Shop::failure))
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .isInstanceOf(SessionUnavailableException.class)
                    .hasMessageContaining("the keeper is closed"));
    shop.gate.release();
  }

  @Test
  void aRequestThatHangsIsGivenUpWithItsSession() {
    try (SessionKeeper keeper = keeper(OPTIONS.withRunLimit(Duration.ofMillis(50)))) {
      assertThatThrownBy(() -> keeper.call(HELD, row(1)))
          .isInstanceOf(SessionUnavailableException.class)
          .hasMessageContaining("withRunLimit");

      until(() -> keeper.health().isUp());
      assertThat(keeper.health().sessions()).isEqualTo(2);
      shop.gate.release();
    }
  }

  @Test
  void aSetUpThatFailsIsShownAndTriedAgain() {
    AtomicBoolean broken = new AtomicBoolean(true);
    BiConsumer<Session, Handlers> setup =
        (mpc, handlers) -> {
          if (mpc.party("vendor").isSelf() && broken.get()) {
            throw new IllegalStateException("no model");
          }
          shop.setUp(mpc, handlers);
        };
    try (SessionKeeper keeper =
        SessionKeeper.local(PARTIES, OPTIONS.withSessionWait(Duration.ZERO), setup)) {
      until(() -> keeper.health().detail().equals("no model"));
      assertThatThrownBy(() -> keeper.call(SCORE, row(1)))
          .isInstanceOf(SessionUnavailableException.class)
          .hasMessage("there is no session: no model");

      broken.set(false);
      until(() -> keeper.health().isUp());
      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
    }
  }

  @Tag("long")
  @Test
  void manyThreadsGetTheirOwnResultsWhileOthersCancel() {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try (SessionKeeper keeper = keeper(OPTIONS)) {
      List<CompletableFuture<Double>> scores = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        double[] row = row(i);
        scores.add(CompletableFuture.supplyAsync(() -> keeper.call(SCORE, row), threads));
        Future<Double> doomed = threads.submit(() -> keeper.call(SCORE, row(-1)));
        scores.get(i).whenComplete((a, b) -> doomed.cancel(true));
      }

      assertThat(scores.stream().map(CompletableFuture::join))
          .isEqualTo(IntStream.range(0, 200).mapToObj(i -> 2.0 * i).toList());
      assertThat(keeper.health().sessions()).isOne();
    } finally {
      threads.shutdownNow();
    }
  }
}
