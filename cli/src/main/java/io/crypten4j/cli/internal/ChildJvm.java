package io.crypten4j.cli.internal;

import io.crypten4j.comm.Member;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One member's process. */
final class ChildJvm {
  private static final long END_SECONDS = 3;
  private static final String HEAP_SHARE = "-XX:MaxRAMPercentage=";

  private final Member member;
  private final Process process;
  private final Path errorFile;
  private final CompletableFuture<Void> relayed;

  private ChildJvm(Member member, Process process, Path errorFile) {
    this.member = member;
    this.process = process;
    this.errorFile = errorFile;
    this.relayed =
        CompletableFuture.allOf(
            Relay.start(process.getInputStream(), System.out),
            Relay.start(process.getErrorStream(), System.err));
  }

  /** The JVM flags that all members get. The launcher script gives its own JVM the same. */
  static List<String> flags(int members, List<String> extra) {
    List<String> chosen = new ArrayList<>(extra);
    String options = Objects.requireNonNullElse(System.getenv("CRYPTEN_JAVA_OPTS"), "");
    Pattern.compile("\\S+").matcher(options).results().forEach(flag -> chosen.add(flag.group()));

    List<String> flags = new ArrayList<>(launcherFlags(members));
    flags.add("-Dcrypten.terminal=" + Boolean.getBoolean("crypten.terminal"));
    if (chosen.stream().noneMatch(flag -> flag.matches("-XX:\\+Use\\w+GC"))) {
      flags.add("-XX:+UseParallelGC");
    }
    // Left to grow, the young generation is never done touching new memory.
    if (chosen.stream().noneMatch(flag -> flag.matches("-Xmx\\d+[kKmM]|-XX:\\+Use\\w+GC"))) {
      flags.add("-Xmn256m");
    }
    if (offersHugePages()) {
      flags.add("-XX:+UseTransparentHugePages");
    }
    flags.addAll(chosen);
    return flags;
  }

  /** The flags in the launchers' own file, with the memory divided between the members. */
  private static List<String> launcherFlags(int members) {
    try (InputStream in =
        Objects.requireNonNull(ChildJvm.class.getResourceAsStream("jvm.options"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> line.startsWith("-"))
          .map(flag -> flag.startsWith(HEAP_SHARE) ? divided(flag, members) : flag)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the members' JVM flags", e);
    }
  }

  private static String divided(String heapFlag, int members) {
    return HEAP_SHARE
        + Math.max(1, Integer.parseInt(heapFlag.substring(HEAP_SHARE.length())) / members);
  }

  /** A growing heap spends up to a third of its time in faults of small pages. */
  private static boolean offersHugePages() {
    try {
      return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
          .contains("[madvise]");
    } catch (IOException e) {
      return false;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  static ChildJvm start(
      Member member,
      Path folder,
      List<String> flags,
      Class<?> mainClass,
      List<String> arguments,
      Consumer<ChildJvm> onExit)
      throws IOException {
    Path errorFile = folder.resolve(member.name() + ".error");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.add("-D" + ExitStatus.ERROR_FILE_PROPERTY + "=" + errorFile);
    command.add(ChildMain.class.getName());
    command.add(Long.toString(ProcessHandle.current().pid()));
    command.add(folder.toString());
    command.add(mainClass.getName());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    // On the command line, the class path would hide the member's name from ps.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    ChildJvm child = new ChildJvm(member, builder.start(), errorFile);
    child.process.getOutputStream().close();
    child.process.onExit().thenRun(() -> onExit.accept(child));
    return child;
  }

  Member member() {
    return member;
  }

  int status() {
    return process.exitValue();
  }

  /** What the child would have printed as its error, or nothing. */
  String error() {
    try {
      return Files.readString(errorFile);
    } catch (IOException e) {
      return "";
    }
  }

  /** Through the handle, since {@link Process#destroy} would drop output not yet relayed. */
  void askToEnd() {
    process.toHandle().destroy();
  }

  /** Waits for the end, by force if need be, and for the last of the output. */
  void awaitEnd() {
    process.onExit().completeOnTimeout(process, END_SECONDS, TimeUnit.SECONDS).join();
    process.toHandle().destroyForcibly();
    process.onExit().join();
    relayed.completeOnTimeout(null, END_SECONDS, TimeUnit.SECONDS).join();
  }
}
