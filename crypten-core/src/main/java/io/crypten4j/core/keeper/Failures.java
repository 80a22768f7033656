package io.crypten4j.core.keeper;

import org.jspecify.annotations.Nullable;

/** Puts errors into words. */
final class Failures {
  private Failures() {}

  static String describe(@Nullable Throwable error) {
    return error instanceof RuntimeException && error.getMessage() != null
        ? error.getMessage()
        : String.valueOf(error);
  }
}
