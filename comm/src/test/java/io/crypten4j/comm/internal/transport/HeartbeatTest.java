package io.crypten4j.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.NetworkOptions;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The time-out's exact moment, on a clock that the test moves. */
class HeartbeatTest {
  private static final Duration TIMEOUT = NetworkOptions.defaults().silenceTimeout();

  private final EmbeddedChannel channel = new EmbeddedChannel();
  private final AtomicBoolean silent = new AtomicBoolean();

  @BeforeEach
  void start() {
    channel.freezeTime();
    Connection connection =
        new Connection(channel, LoopbackCluster.create(List.of("a"), null).cluster());
    Heartbeat.start(
        connection, NetworkOptions.defaults(), TIMEOUT.toMillis(), () -> silent.set(true));
  }

  @AfterEach
  void stop() {
    channel.finishAndReleaseAll();
  }

  @Test
  void silenceCountsAtTheTimeOutAndNotBefore() {
    for (long second = 0; second < TIMEOUT.toSeconds(); second++) {
      assertThat(silent).isFalse();
      pass(1);
    }
    assertThat(silent).isTrue();
  }

  @Test
  void aPauseOfThisProcessIsNotBlamedOnThePeer() {
    pass(10 * TIMEOUT.toSeconds());
    assertThat(silent).isFalse();
    assertThat(channel.outboundMessages()).hasSize(1);
  }

  private void pass(long seconds) {
    channel.advanceTimeBy(seconds, TimeUnit.SECONDS);
    channel.runScheduledPendingTasks();
  }
}
