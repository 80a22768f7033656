package io.crypten4j.data.internal.join;

/** How the rows of owners with different columns are put side by side. */
public enum Matching {
  /** All hold the same ids in the same order. */
  ALIGNED,
  /** The ids that all hold are used, and disclosed. */
  REVEALED,
  /** The ids that all hold are used, and nobody learns which they are. */
  HIDDEN;

  /** Refuses both at once. */
  public static Matching of(boolean revealMatches, boolean join) {
    if (revealMatches && join) {
      throw new IllegalArgumentException(
          "--join hides the matches and --reveal-matches discloses them; give one of the two");
    }
    return join ? HIDDEN : revealMatches ? REVEALED : ALIGNED;
  }
}
