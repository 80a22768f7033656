package io.crypten4j.cli.internal;

import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The entry point of a {@link ChildJvm}: runs the real main class while the parent lives. */
final class ChildMain {
  private static final long WATCH_MILLIS = 200;
  private static final long HALT_SECONDS = 3;

  private ChildMain() {}

  /** Takes the parent's process id, the folder of keys, the main class, and its arguments. */
  public static void main(String[] args) {
    watchParent(Long.parseLong(args[0]), Path.of(args[1]));
    int status = ExitStatus.OK;
    try {
      Method main = Class.forName(args[2]).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) Arrays.copyOfRange(args, 3, args.length));
    } catch (ReflectiveOperationException e) {
      status = ExitStatus.report(e);
    }
    System.exit(status);
  }

  /** Removes the flat folder of keys. Several processes may do so at once. */
  static void deleteFolder(Path folder) {
    File[] files = folder.toFile().listFiles();
    if (files != null) {
      Arrays.stream(files).forEach(File::delete);
      folder.toFile().delete();
    }
  }

  /** Polls, because a thread blocked on a pipe from the parent would slow every exit. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void watchParent(long parent, Path folder) {
    ScheduledExecutorService timer =
        Executors.newScheduledThreadPool(
            2,
            task -> {
              Thread thread = new Thread(task, "crypten-parent-watch");
              thread.setDaemon(true);
              return thread;
            });
    Runnable cleanUp =
        () -> {
          if (isOrphan(parent)) {
            deleteFolder(folder);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(cleanUp));
    Runnable watch =
        () -> {
          if (isOrphan(parent)) {
            timer.schedule(
                () -> Runtime.getRuntime().halt(ExitStatus.CRASH), HALT_SECONDS, TimeUnit.SECONDS);
            System.exit(ExitStatus.CRASH);
          }
        };
    timer.scheduleWithFixedDelay(watch, 0, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  private static boolean isOrphan(long parent) {
    return ProcessHandle.current().parent().filter(handle -> handle.pid() == parent).isEmpty();
  }
}
