package io.crypten4j.cli.internal.startup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.crypten4j.comm.spi.ChildJvms;
import io.crypten4j.comm.spi.FileDraft;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/**
 * Makes the archive for class-data sharing: the classes and lambdas of a {@link Rehearsal}, parsed
 * and verified. It fits JVMs with this one's class path and flags.
 */
public final class ClassArchive {
  /** The statuses after SIGHUP, SIGINT, SIGKILL and SIGTERM, which say nothing of the next try. */
  private static final Set<Integer> STOPPED = Set.of(129, 130, 137, 143);

  private ClassArchive() {}

  /**
   * Takes a path without its ending. It writes {@code PATH.jsa}, or {@code PATH-wide.jsa} if the
   * heap is too large for compressed pointers, or else {@code PATH.failed} with the reason.
   */
  @SuppressWarnings("try")
  public static void main(String[] args) throws IOException {
    Path archive = Path.of(args[0] + (hasCompressedPointers() ? ".jsa" : "-wide.jsa"));
    Path failed = Path.of(args[0] + ".failed");
    Path drafts = archive.resolveSibling("classes.draft");
    // Members that start together wait for the first one's archive.
    try (FileChannel file =
            FileChannel.open(archive.resolveSibling("classes.lock"), CREATE, WRITE);
        FileLock lock = file.lock()) {
      if (Files.exists(failed) || fits(archive)) {
        return;
      }
      try {
        deleteTree(drafts);
        FileDraft.createFolders(drafts);
        Files.move(make(drafts), archive, ATOMIC_MOVE);
      } catch (IOException e) {
        Files.writeString(failed, e + System.lineSeparator());
      } finally {
        deleteTree(drafts);
      }
    }
  }

  private static Path make(Path folder) throws IOException {
    Path draft = folder.resolve("classes.jsa");
    List<String> flags =
        flagsWith(
            "-Xmx1g",
            "-XX:" + (hasCompressedPointers() ? "+" : "-") + "UseCompressedOops",
            "-XX:ArchiveClassesAtExit=" + draft,
            "-XX:ErrorFile=" + folder.resolve("crash.log"));
    try (ChildJvms jvms = ChildJvms.open()) {
      int status =
          jvms.start(flags, Rehearsal.class, List.of(folder.toString())).onExit().join().status();
      if (STOPPED.contains(status)) {
        throw new CancellationException("the rehearsal was stopped");
      }
      if (status != 0 || !fits(draft)) {
        throw new IOException("no archive came of the rehearsal, whose status was " + status);
      }
    }
    // The JVM does not check an archive's content, so a power cut must not leave half of one.
    try (FileChannel written = FileChannel.open(draft)) {
      written.force(true);
    }
    return draft;
  }

  /** The JVM compares its own build, its pointers, and each jar's path, size and time. */
  private static boolean fits(Path archive) throws IOException {
    List<String> command = flagsWith("-Xshare:on", "-XX:SharedArchiveFile=" + archive, "-version");
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ProcessBuilder jvm = new ProcessBuilder(command).inheritIO();
    jvm.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return Files.exists(archive) && jvm.start().onExit().join().exitValue() == 0;
  }

  private static List<String> flagsWith(String... more) {
    List<String> flags = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    flags.addAll(List.of(more));
    return flags;
  }

  private static boolean hasCompressedPointers() {
    HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return Boolean.parseBoolean(vm.getVMOption("UseCompressedOops").getValue());
  }

  private static void deleteTree(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }
}
