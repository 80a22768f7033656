package io.crypten4j.core;

import java.math.BigDecimal;
import java.util.Locale;

/**
 * A job would send more than {@link Settings#withTrafficLimitBytes} allows. The session cannot go
 * on.
 */
public final class TrafficLimitException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** The cause says what would pass the limit. */
  public TrafficLimitException(long limitBytes, String cause) {
    super(
        String.format(
            Locale.ROOT,
            "the parties may send each other %s GB, and %s; choose a smaller job or another protocol, or raise --max-gigabytes (Settings.withTrafficLimitBytes)",
            BigDecimal.valueOf(limitBytes, 9).stripTrailingZeros().toPlainString(),
            cause));
  }
}
