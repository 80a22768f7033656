package io.crypten4j.comm.internal;

import java.math.BigDecimal;
import java.time.Duration;

/** Durations in messages. */
public final class Durations {
  private Durations() {}

  public static String seconds(Duration duration) {
    BigDecimal millis = BigDecimal.valueOf(duration.toMillisPart(), 3);
    return millis.add(BigDecimal.valueOf(duration.toSeconds())).stripTrailingZeros().toPlainString()
        + " s";
  }
}
