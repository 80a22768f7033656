package io.crypten4j.core.internal.session;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The placed values that must be closed. Any thread may abort a session, and so close them. */
final class OpenState {
  /** One entry for each open handle, oldest first. */
  private final List<AutoCloseable> held = new ArrayList<>();

  private boolean ended;

  synchronized void add(Object value) {
    if (value instanceof AutoCloseable state) {
      if (ended) {
        close(state);
      } else {
        held.add(state);
      }
    }
  }

  /** Closes the value if this was its last handle. */
  synchronized void release(@Nullable Object value) {
    int last = lastIndexOf(value);
    if (last >= 0) {
      AutoCloseable state = held.remove(last);
      if (lastIndexOf(state) < 0) {
        close(state);
      }
    }
  }

  /** Closes everything, newest first, and returns the failures. */
  synchronized List<RuntimeException> closeAll() {
    ended = true;
    List<RuntimeException> failures = new ArrayList<>();
    while (!held.isEmpty()) {
      try {
        release(held.get(held.size() - 1));
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }
    return failures;
  }

  @SuppressWarnings("ReferenceEquality") // Two equal resources are still two to close.
  private int lastIndexOf(@Nullable Object value) {
    int index = held.size() - 1;
    while (index >= 0 && held.get(index) != value) {
      index--;
    }
    return index;
  }

  private static void close(AutoCloseable state) {
    try {
      state.close();
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new IllegalStateException("a placed value could not be closed", e);
    }
  }
}
