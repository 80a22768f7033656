package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.Crypten;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A fresh loopback cluster for each test, whose members are child JVMs. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
abstract class Processes {
  static final List<String> PARTIES = List.of("clinic", "lab");
  static final List<String> MEMBERS = List.of("clinic", "lab", "dealer");

  /** Only a hang takes this long, even on a loaded machine. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final String CHEAP =
      "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

  @TempDir Path folder;
  LoopbackCluster cluster;
  private final List<Child> children = new ArrayList<>();

  /** A process, and the file that takes all its output. */
  record Child(String name, Process process, Path logFile) {
    String log() throws IOException {
      return Files.readString(logFile);
    }

    void awaitLine(String text) throws Exception {
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!log().contains(text) && process.isAlive() && System.nanoTime() < deadline) {
        Thread.sleep(10);
      }
      assertThat(log()).as(name).contains(text);
    }

    /** Waits for the exit, checks its status, and gives the output. */
    String exits(int status) throws Exception {
      boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      assertThat(ended).as("%s ended: %s", name, log()).isTrue();
      assertThat(process.exitValue()).as("status of %s: %s", name, log()).isEqualTo(status);
      return log();
    }

    void signal(String signal) throws Exception {
      String kill = "kill -" + signal + " " + process.pid();
      assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).isZero();
    }

    /** Lets a script that waits for its standard input go on. */
    void release() throws IOException {
      process.getOutputStream().close();
    }
  }

  @BeforeEach
  void makeCluster() {
    cluster = LoopbackCluster.create(PARTIES, "dealer");
    cluster.writeTo(folder);
    MEMBERS.forEach(name -> cluster.cluster().write(folder.resolve(name + ".conf")));
  }

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Child child : children) {
      child.process().descendants().forEach(ProcessHandle::destroyForcibly);
      child.process().destroyForcibly().waitFor();
    }
  }

  /** Changes how one member's own cluster file describes another. */
  void misinform(String reader, String about, UnaryOperator<Member> change) {
    Path file = folder.resolve(reader + ".conf");
    Cluster.of(
            Cluster.read(file).members().stream()
                .map(member -> member.name().equals(about) ? change.apply(member) : member)
                .toList())
        .write(file);
  }

  /** Starts a {@link ScriptedMember}. */
  Child member(String name, String script, String... jvmFlags) throws IOException {
    return start(name, List.of(), List.of(jvmFlags), ScriptedMember.class, name + " " + script);
  }

  /** Starts both parties with the script, and a dealer for one job. */
  List<Child> all(String script, String... jvmFlags) throws IOException {
    return List.of(
        member("clinic", script, jvmFlags),
        member("lab", script, jvmFlags),
        member("dealer", "dealOne", jvmFlags));
  }

  /** Starts the command line, behind a wrapper command if one is given. */
  Child crypten(String arguments, String... wrapper) throws IOException {
    return start("crypten", List.of(wrapper), List.of(), Crypten.class, arguments);
  }

  private Child start(
      String name, List<String> wrapper, List<String> flags, Class<?> main, String arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(CHEAP.split(" ")));
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments.split(" ")));
    Path log = folder.resolve(name + "-" + children.size() + ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("CRYPTEN_JAVA_OPTS", CHEAP);
    builder.redirectErrorStream(true).redirectOutput(log.toFile());
    Child child = new Child(name, builder.start(), log);
    children.add(child);
    return child;
  }
}
