package io.crypten4j.federated.serving;

/** The values that an input may have, both ends included. */
public record InputRange(double low, double high) {
  /** Refuses ends that are not finite or not in order. */
  public InputRange {
    if (!(Double.isFinite(low) && Double.isFinite(high) && low <= high)) {
      throw new IllegalArgumentException(
          "the range is " + low + ":" + high + "; expected finite ends, the lower one first");
    }
  }

  /** Reads {@code LOW:HIGH}. */
  public static InputRange parse(String text) {
    int colon = text.indexOf(':');
    try {
      return new InputRange(
          Double.parseDouble(text.substring(0, Math.max(0, colon))),
          Double.parseDouble(text.substring(colon + 1)));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the range is '" + text + "'; expected LOW:HIGH, such as 0:1", e);
    }
  }

  @Override
  public String toString() {
    return low + ":" + high;
  }
}
