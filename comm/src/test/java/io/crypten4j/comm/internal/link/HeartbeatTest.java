package io.crypten4j.comm.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.NetworkOptions;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The time-out's exact moment, on a clock that the test moves. */
class HeartbeatTest {
  private static final Duration TIMEOUT = NetworkOptions.defaults().silenceTimeout();

  private final EmbeddedChannel clock = new EmbeddedChannel();
  private Heartbeat heartbeat;
  private int beats;
  private boolean silent;

  @BeforeEach
  void start() {
    clock.freezeTime();
    heartbeat =
        new Heartbeat(
            clock.eventLoop(), TIMEOUT, TIMEOUT.toMillis(), () -> beats++, () -> silent = true);
  }

  @AfterEach
  void stop() {
    clock.finishAndReleaseAll();
  }

  @Test
  void silenceCountsAtTheTimeOutHoweverManyConnectionsComeMeanwhile() {
    for (long second = 0; second < TIMEOUT.toSeconds(); second++) {
      assertThat(silent).isFalse();
      heartbeat.reconnected();
      pass(1);
    }
    assertThat(silent).isTrue();
  }

  @Test
  void aPauseOfThisProcessIsNotBlamedOnThePeer() {
    pass(10 * TIMEOUT.toSeconds());
    assertThat(silent).isFalse();
    assertThat(heartbeat.isDeaf()).isFalse();
    assertThat(beats).isOne();
  }

  @Test
  void eachConnectionIsSuspectedAfterThreeSilentBeats() {
    for (int connection = 0; connection < 2; connection++) {
      heartbeat.reconnected();
      for (int beat = 0; beat < 3; beat++) {
        assertThat(heartbeat.isDeaf()).isFalse();
        pass(1);
      }
      assertThat(heartbeat.isDeaf()).isTrue();
    }
    heartbeat.hear();
    assertThat(heartbeat.isDeaf()).isFalse();
  }

  private void pass(long seconds) {
    clock.advanceTimeBy(seconds, TimeUnit.SECONDS);
    clock.runScheduledPendingTasks();
  }
}
