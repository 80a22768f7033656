package io.crypten4j.comm.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  @Test
  void pausesGrowToTheLongestAndStartAnew() {
    Backoff backoff = new Backoff(Duration.ofSeconds(1));
    for (long millis : new long[] {200, 400, 800, 1000, 1000}) {
      assertThat(backoff.next().toMillis()).isBetween(millis / 2, millis * 3 / 2);
    }
    assertThat(Stream.of("a", "a", "b").map(backoff::isNews)).containsExactly(true, false, true);

    backoff.reset();
    assertThat(backoff.next().toMillis()).isBetween(100L, 300L);
    assertThat(backoff.isNews("b")).isTrue();
  }
}
