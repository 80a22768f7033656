package io.crypten4j.federated.internal;

import java.time.Duration;

/** Keeps every wait within what the clocks can count. */
public final class Times {
  private Times() {}

  public static Duration checked(String what, Duration time) {
    if (time.compareTo(Duration.ofMillis(1)) < 0 || time.compareTo(Duration.ofDays(365)) > 0) {
      throw new IllegalArgumentException(what + " is " + time + "; expected 1 ms to 365 days");
    }
    return time;
  }
}
