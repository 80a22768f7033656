package io.crypten4j.test.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.Crypten;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs lines that start with {@code ./crypten}, each in a JVM of its own, in one working folder.
 */
final class Terminal implements AutoCloseable {
  private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -Xmx512m";
  private static final long PAUSE_MILLIS = 20;

  private final Path folder;
  private final List<Process> started = new ArrayList<>();

  Terminal(Path folder) {
    this.folder = folder;
  }

  /** Runs a line that must succeed, and gives all that it printed. */
  String run(String line) throws IOException, InterruptedException {
    return start(line).succeed();
  }

  Command start(String line) throws IOException {
    List<String> words = List.of(line.split(" +"));
    assertThat(words).startsWith("./crypten");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(QUICK_JVM.split(" ")));
    command.addAll(List.of("-Duser.home=" + folder, Crypten.class.getName()));
    command.addAll(words.subList(1, words.size()));
    Path log = Files.createTempFile(folder, "printed", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("CRYPTEN_JAVA_OPTS", QUICK_JVM);
    Process process = builder.start();
    started.add(process);
    return new Command(line, process, log);
  }

  /** Ends whatever still runs. */
  @Override
  public void close() {
    for (Process process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }

  /** A line that has been started. */
  record Command(String line, Process process, Path log) {
    /** Waits for status 0, and gives all that it printed. */
    String succeed() throws IOException, InterruptedException {
      int status = process.waitFor();
      assertThat(status).as("the status of %s, after:%n%s", line, printed()).isZero();
      return printed();
    }

    /** Waits for a line that starts so, and gives the rest of it. */
    String await(String start) throws IOException, InterruptedException {
      Pattern wanted = Pattern.compile("(?m)^" + Pattern.quote(start) + "(.*)\\R");
      while (true) {
        boolean ended = process.waitFor(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        Matcher found = wanted.matcher(printed());
        if (found.find()) {
          return found.group(1);
        }
        assertThat(ended).as("%s has ended, after:%n%s", line, printed()).isFalse();
      }
    }

    /** As Ctrl-C does. */
    void interrupt() throws InterruptedException {
      process.destroy();
      process.waitFor();
    }

    private String printed() throws IOException {
      return Files.readString(log, ISO_8859_1);
    }
  }
}
