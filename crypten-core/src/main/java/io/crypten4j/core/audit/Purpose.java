package io.crypten4j.core.audit;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says in plain words what is disclosed, for the {@link Audit}:
 *
 * <pre>{@code PlainTensor total = Purpose.of("the total of all salaries", sum::reveal);}</pre>
 *
 * <p>It holds for all that this thread discloses during the work, and the innermost counts. The
 * words go into the record, so they must not be private.
 */
public final class Purpose {
  private static final ThreadLocal<@Nullable String> CURRENT = new ThreadLocal<>();

  private Purpose() {}

  /** Does the work under this purpose, and gives its result. */
  public static <T> T of(String words, Supplier<T> work) {
    String outer = CURRENT.get();
    CURRENT.set(words);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** The same for work without a result. */
  public static void run(String words, Runnable work) {
    of(
        words,
        () -> {
          work.run();
          return true;
        });
  }

  /** The purpose under which this thread is working. */
  public static Optional<String> current() {
    return Optional.ofNullable(CURRENT.get());
  }
}
