package io.crypten4j.examples;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Further JVMs that run one main class, in place of other hosts. Closing this kills them. */
final class Processes implements AutoCloseable {
  /** For many JVMs that start at once on few cores, and compute little. */
  static final List<String> LIGHT =
      List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  /** For JVMs whose speed counts. */
  static final List<String> FAST =
      List.of("-Xmx1g", "-XX:+UseParallelGC", "--add-modules=jdk.incubator.vector");

  private static final long STOP_SECONDS = 20;

  private final List<String> java = new ArrayList<>();
  private final Map<String, Process> started = new LinkedHashMap<>();

  Processes(Class<?> main, List<String> flags, Map<String, ?> properties) {
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.addAll(flags);
    properties.forEach((name, value) -> java.add("-D" + name + "=" + value));
    java.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
  }

  void start(String name, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(java);
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    started.put(name, process);
    // Not inherited, since a test runner may use this process's own output as its channel.
    new Thread(() -> process.inputReader().lines().forEach(System.out::println)).start();
  }

  /** Waits until all have ended well, or one has failed. */
  void await() {
    Map<String, CompletableFuture<String>> running = new LinkedHashMap<>();
    started.forEach((name, process) -> running.put(name, process.onExit().thenApply(p -> name)));
    while (!running.isEmpty()) {
      String name =
          (String)
              CompletableFuture.anyOf(running.values().toArray(CompletableFuture<?>[]::new)).join();
      running.keySet().remove(name);
      int status = process(name).exitValue();
      if (status != 0) {
        throw new IllegalStateException(name + " ended with status " + status);
      }
    }
  }

  /** Ends each one's standard input, and gives it some time to stop by itself. */
  void stop() throws IOException {
    for (Process process : started.values()) {
      process.getOutputStream().close();
    }
    for (Process process : started.values()) {
      process.onExit().completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS).join();
    }
  }

  void kill(String name) {
    // Through the handle, which leaves the last lines of output readable.
    process(name).toHandle().destroyForcibly();
  }

  @Override
  public void close() {
    started.keySet().forEach(this::kill);
  }

  private Process process(String name) {
    return Objects.requireNonNull(started.get(name));
  }
}
