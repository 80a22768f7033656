package io.crypten4j.inspector;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an {@link Inspector} presents a run. Immutable. */
public final class InspectorOptions {
  private static final InspectorOptions DEFAULTS = new InspectorOptions(null, 40, 1000);

  private final @Nullable String title;
  private final double rttMillis;
  private final double megabitsPerSecond;

  private InspectorOptions(@Nullable String title, double rttMillis, double megabitsPerSecond) {
    this.title = title;
    this.rttMillis = rttMillis;
    this.megabitsPerSecond = megabitsPerSecond;
  }

  /** A title that says what kind of run it is, and a link of 40 ms and 1,000 Mbit/s. */
  public static InspectorOptions defaults() {
    return DEFAULTS;
  }

  /** The page's title, such as the model's name. */
  public InspectorOptions withTitle(String title) {
    return new InspectorOptions(
        Objects.requireNonNull(title, "title"), rttMillis, megabitsPerSecond);
  }

  /**
   * The link for which the page first estimates times. It slows nothing.
   *
   * @param rttMillis the round trip, 0 or more
   * @param megabitsPerSecond the rate of each direction, more than 0
   */
  public InspectorOptions withLink(double rttMillis, double megabitsPerSecond) {
    if (!(rttMillis >= 0 && Double.isFinite(rttMillis))) {
      throw new IllegalArgumentException(
          "the round trip is " + rttMillis + " ms; expected 0 or more");
    }
    if (!(megabitsPerSecond > 0 && Double.isFinite(megabitsPerSecond))) {
      throw new IllegalArgumentException(
          "the rate is " + megabitsPerSecond + " Mbit/s; expected more than 0");
    }
    return new InspectorOptions(title, rttMillis, megabitsPerSecond);
  }

  /** The link's round trip in milliseconds. */
  public double rttMillis() {
    return rttMillis;
  }

  /** The link's rate. */
  public double megabitsPerSecond() {
    return megabitsPerSecond;
  }

  Optional<String> title() {
    return Optional.ofNullable(title);
  }
}
