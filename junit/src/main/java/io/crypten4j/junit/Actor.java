package io.crypten4j.junit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A party or the dealer, seen from outside its thread or process. */
interface Actor {
  String name();

  /** Whether it has reached the test method. */
  boolean hasStarted();

  boolean hasEnded();

  /** What went wrong, which may be known before the end. */
  @Nullable Mishap mishap();

  /** Where it is now; empty if it does not say. */
  List<StackTraceElement> stack() throws InterruptedException;
}
