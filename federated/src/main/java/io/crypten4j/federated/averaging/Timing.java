package io.crypten4j.federated.averaging;

import java.time.Duration;
import java.util.List;

/**
 * How long the processes of a job wait. Give all of them the same.
 *
 * @param heartbeat the pause between a participant's calls to the coordinator, and between retries
 * @param silence after this long without a heartbeat, a participant has dropped out. A coordinator
 *     that starts also waits this long for listed participants that have not joined.
 * @param round how long the selected participants have to train and deliver
 * @param patience how long a server may be away, or the participants too few, before the job fails
 */
public record Timing(Duration heartbeat, Duration silence, Duration round, Duration patience) {
  /** One second, 30 seconds, one hour and five minutes. */
  public static final Timing DEFAULT =
      new Timing(
          Duration.ofSeconds(1),
          Duration.ofSeconds(30),
          Duration.ofHours(1),
          Duration.ofMinutes(5));

  /** Checks that each time is usable. */
  public Timing {
    for (Duration time : List.of(heartbeat, silence, round, patience)) {
      if (time.compareTo(Duration.ofMillis(1)) < 0 || time.compareTo(Duration.ofDays(365)) > 0) {
        throw new IllegalArgumentException("a time must be from 1 ms to 365 days, not " + time);
      }
    }
    if (silence.compareTo(heartbeat.multipliedBy(2)) < 0) {
      throw new IllegalArgumentException(
          "the silence, " + silence + ", must be at least two heartbeats of " + heartbeat);
    }
  }
}
