package io.crypten4j.core.internal.engine;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Words that a planned step will produce. The planner reads its round; only steps read its words.
 */
public final class Cell implements Planned {
  private final long round;
  private final int length;
  private long @Nullable [] words;
  private @Nullable Supplier<long[]> maker;

  public Cell(long round, int length) {
    this.round = round;
    this.length = length;
  }

  @Override
  public long round() {
    return round;
  }

  public int length() {
    return length;
  }

  public long[] words() {
    if (maker != null) {
      words = maker.get();
      maker = null;
    }
    return Objects.requireNonNull(words, "a step read a cell before it was written");
  }

  public void set(long[] words) {
    this.words = words;
  }

  /** For words that take no message to make, and that no step may ever read. */
  public void setOnDemand(Supplier<long[]> words) {
    maker = words;
  }
}
