package io.crypten4j.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Copies a child's output in whole lines, so that the members' lines do not mix. */
final class Relay {
  /** The JVM prints this for the Vector API, and has no switch against it. */
  private static final String INCUBATOR_WARNING = "WARNING: Using incubator modules";

  /** An unfinished line, such as a progress bar, is shown after this long. */
  private static final long PAUSE_NANOS = 30_000_000;

  private static final int MAX_LINE_BYTES = 1 << 16;

  private Relay() {}

  static CompletableFuture<Void> start(InputStream from, PrintStream to) {
    return CompletableFuture.runAsync(
        () -> copy(from, to),
        task -> {
          Thread thread = new Thread(task, "crypten-relay");
          thread.setDaemon(true);
          thread.start();
        });
  }

  private static void copy(InputStream from, PrintStream to) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (from) {
      for (int next = from.read(); next >= 0; next = from.read()) {
        line.write(next);
        if (next == '\n' || line.size() == MAX_LINE_BYTES || hasPaused(from, line)) {
          emit(line, to);
        }
      }
    } catch (IOException e) {
      // The child has gone; show what there is.
    }
    emit(line, to);
  }

  private static boolean hasPaused(InputStream from, ByteArrayOutputStream line)
      throws IOException {
    if (from.available() > 0 || isWarning(line)) {
      return false;
    }
    LockSupport.parkNanos(PAUSE_NANOS);
    return from.available() == 0;
  }

  private static void emit(ByteArrayOutputStream line, PrintStream to) {
    if (!isWarning(line)) {
      to.write(line.toByteArray(), 0, line.size());
      to.flush();
    }
    line.reset();
  }

  private static boolean isWarning(ByteArrayOutputStream line) {
    return line.toString(ISO_8859_1).startsWith(INCUBATOR_WARNING);
  }
}
