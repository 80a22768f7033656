package io.crypten4j.core.spi.words.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.spi.words.kernels.products.BlockedKernel;
import io.crypten4j.core.spi.words.kernels.products.Multiplier;
import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.ring.Matrix;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class WarmingRouterTest {
  private static final Multiplier IDLE = (block, left, right, out) -> {};

  private final BlockingQueue<Thread> trials = new LinkedBlockingQueue<>();
  private final CompletableFuture<Router> winner = new CompletableFuture<>();
  private final Router router =
      new WarmingRouter(
          10,
          () -> {
            trials.add(Thread.currentThread());
            return winner.join();
          });

  /** Does so many multiply-adds, and returns whether they were carried out. */
  private boolean multiply(int count) {
    Matrix ones = new Matrix(new long[] {1}, 0, 1, count, 0, 0);
    long[] out = new long[1];
    new BlockedKernel("warming", router).addProduct(ones, ones.transposed(), out, 0);
    return out[0] == count;
  }

  @Test
  void staysScalarUntilATrialIsWon() throws InterruptedException {
    assertThat(multiply(9)).isTrue();
    assertThat(trials).isEmpty();
    assertThat(multiply(1)).isTrue();
    Thread trial = trials.take();
    assertThat(trial.isDaemon()).isTrue();
    assertThat(multiply(1000)).isTrue();
    winner.complete(product -> IDLE);
    trial.join();
    assertThat(multiply(1000)).isFalse();
    assertThat(trials).isEmpty();
  }

  @Test
  void repeatsALostTrialAfterMoreWork() throws InterruptedException {
    winner.complete(Router.SCALAR);
    multiply(10);
    trials.take().join();
    assertThat(multiply(79)).isTrue();
    assertThat(trials).isEmpty();
    multiply(1);
    trials.take().join();
  }

  @Test
  void aTrialGoesToTheCodeThatDoesLess() {
    assertThat(TileTrial.isQuicker(product -> IDLE, Router.SCALAR)).isTrue();
  }

  @Tag("long")
  @Test
  void aTrialIsGivenUpForCodeThatDoesMore() {
    assertThat(TileTrial.isQuicker(Router.SCALAR, product -> IDLE)).isFalse();
  }
}
