package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.internal.failure.Failure;
import org.jspecify.annotations.Nullable;

/** How a link gets its next connection. Whoever dialled the first dials again. Event loop only. */
interface Recovery {
  /** Looks for a connection until {@link #stop}, and has the line adopt any that it finds. */
  void start();

  void stop();

  /** What stands in the way, to end a sentence with, or nothing. */
  default String obstacle() {
    return "";
  }

  /** The line has ended, for this reason if it has failed. */
  default void forget(@Nullable Failure reason) {}
}
