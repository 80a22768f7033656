package io.crypten4j.federated.internal;

import io.crypten4j.federated.Roster;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on the changes of a roster file. One that cannot be used changes nothing. */
public final class RosterWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RosterWatch.class);
  private static final long LOOK_MILLIS = 400;

  private final Path file;
  private final Consumer<Roster> use;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "crypten-roster");
            thread.setDaemon(true);
            return thread;
          });

  // Each is a roster's hash, or why the file is none.
  private String seen = "";
  private String handled = "";

  /** The consumer refuses a roster by an {@link IllegalArgumentException}. */
  RosterWatch(Path file, Consumer<Roster> use) {
    this.file = file;
    this.use = use;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A look catches what a file can cause.
  public static RosterWatch start(Path file, Consumer<Roster> use) {
    RosterWatch watch = new RosterWatch(file, use);
    watch.timer.scheduleWithFixedDelay(watch::look, 0, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    return watch;
  }

  /** Acts only on what two looks in a row have found, since part of a roster can be a roster. */
  void look() {
    Runnable action;
    String found;
    try {
      Roster roster = Roster.read(file);
      found = roster.fingerprint();
      action = () -> offer(roster);
    } catch (IllegalArgumentException | UncheckedIOException e) {
      found = String.valueOf(e.getMessage());
      action = () -> warn(String.valueOf(e.getMessage()));
    }
    if (found.equals(seen) && !found.equals(handled)) {
      handled = found;
      action.run();
    }
    seen = found;
  }

  private void offer(Roster roster) {
    try {
      use.accept(roster);
    } catch (IllegalArgumentException e) {
      warn(file + ": " + e.getMessage());
    }
  }

  private static void warn(String problem) {
    LOG.warn("the clients stay as they were: {}", problem);
  }

  @Override
  public void close() {
    timer.shutdown();
  }
}
