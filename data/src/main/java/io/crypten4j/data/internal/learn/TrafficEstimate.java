package io.crypten4j.data.internal.learn;

import io.crypten4j.core.Session;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.data.internal.dataset.Dataset;
import java.util.Locale;
import java.util.Optional;

/** Stops a training as soon as its planned steps show that it would pass the limit on traffic. */
final class TrafficEstimate {
  private final Optional<Session> session;
  private long before;

  TrafficEstimate(Dataset data) {
    session = data.x().session();
    before = sent();
  }

  /** Notes that a step is planned, and that at least so many more will each cost as much. */
  void stepDone(long more) {
    long now = sent();
    double expected = (double) now + (double) (now - before) * (double) more;
    before = now;
    long limit = session.map(mpc -> mpc.settings().trafficLimitBytes()).orElse(Long.MAX_VALUE);
    if (expected > (double) limit) {
      throw new TrafficLimitException(
          limit,
          String.format(Locale.ROOT, "this training would take about %.1f GB", expected / 1e9));
    }
  }

  private long sent() {
    return session.map(mpc -> mpc.cost().bytes()).orElse(0L);
  }
}
