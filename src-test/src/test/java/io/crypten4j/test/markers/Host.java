package io.crypten4j.test.markers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.crypten4j.cli.Crypten;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One member's machine: a JVM that runs {@code crypten} commands in turn, and a folder with all its
 * files, all that it prints and all that it receives.
 */
final class Host {
  static final String OUTPUT = "output.txt";
  static final String RECEIVED = "received-";
  static final String RECORDS = "crypten4j/audit/";

  final Path folder;
  private final Process jvm;

  Host(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName())
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve(OUTPUT).toFile()));
    command.environment().put("XDG_STATE_HOME", folder.toAbsolutePath().toString());
    jvm = command.start();
  }

  void start(String line) throws IOException {
    jvm.getOutputStream().write((line + "\n").getBytes(UTF_8));
    jvm.getOutputStream().flush();
  }

  /** Waits for the command's exit status. */
  int status() {
    return jvm.inputReader()
        .lines()
        .filter(line -> line.matches("\\d"))
        .findFirst()
        .map(Integer::valueOf)
        .orElse(-1);
  }

  String output() throws IOException {
    return Files.readString(folder.resolve(OUTPUT));
  }

  Map<String, byte[]> files() throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return files;
  }

  /** Leaves nothing of earlier commands. */
  void clear() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        if (path.endsWith(OUTPUT)) {
          Files.write(path, new byte[0]);
        } else if (!path.equals(folder)) {
          Files.delete(path);
        }
      }
    }
  }

  /** As Ctrl-C does. */
  void stop() {
    jvm.toHandle().destroy();
    jvm.onExit().join();
  }

  void kill() {
    jvm.destroyForcibly().onExit().join();
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  public static void main(String[] args) {
    ProcessHandle.current()
        .parent()
        .orElseThrow()
        .onExit()
        .thenRun(() -> Runtime.getRuntime().halt(1));
    PrintStream statuses = System.out;
    System.setOut(System.err);
    RecordingTls.install(
        () -> {
          Path file = Path.of(RECEIVED + UUID.randomUUID());
          return bytes -> append(file, bytes);
        });
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(line -> statuses.println(Crypten.run(line.split(" "))));
  }

  private static void append(Path file, byte[] bytes) {
    try {
      Files.write(file, bytes, CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
