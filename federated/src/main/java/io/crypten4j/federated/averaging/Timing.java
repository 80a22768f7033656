package io.crypten4j.federated.averaging;

import io.crypten4j.federated.internal.Times;
import java.time.Duration;

/**
 * How long the processes of a job wait, each time from 1 ms to 365 days. Give all of them the same.
 * Immutable.
 */
public final class Timing {
  private final Duration heartbeat;
  private final Duration silence;
  private final Duration round;
  private final Duration patience;

  private Timing(Duration heartbeat, Duration silence, Duration round, Duration patience) {
    this.heartbeat = Times.checked("the heartbeat", heartbeat);
    this.silence = Times.checked("the silence", silence);
    this.round = Times.checked("a round's time", round);
    this.patience = Times.checked("the patience", patience);
  }

  /** A heartbeat of a second, 30 seconds of silence, an hour a round, and 5 minutes of patience. */
  public static Timing defaults() {
    return new Timing(
        Duration.ofSeconds(1), Duration.ofSeconds(30), Duration.ofHours(1), Duration.ofMinutes(5));
  }

  /** Sets the pause between a participant's calls to the coordinator, and between retries. */
  public Timing withHeartbeat(Duration time) {
    return new Timing(time, silence, round, patience);
  }

  /**
   * Sets after how long without a heartbeat a participant has dropped out: two heartbeats or more.
   * A coordinator that starts also waits this long for listed participants that have not joined.
   */
  public Timing withSilence(Duration time) {
    return new Timing(heartbeat, time, round, patience);
  }

  /** Sets how long the selected participants have to train and deliver. */
  public Timing withRound(Duration time) {
    return new Timing(heartbeat, silence, time, patience);
  }

  /** Sets how long a server may be away, or the participants too few, before the job fails. */
  public Timing withPatience(Duration time) {
    return new Timing(heartbeat, silence, round, time);
  }

  Duration heartbeat() {
    return heartbeat;
  }

  Duration silence() {
    return silence;
  }

  Duration round() {
    return round;
  }

  Duration patience() {
    return patience;
  }
}
