package io.crypten4j.junit;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.junit.Mailbox.Note;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A member in a JVM of its own, which runs {@link MemberMain}. */
final class ProcessActor implements Actor {
  private static final long ANSWER_MILLIS = 15_000;
  private static final long POLL_MILLIS = 10;

  private final Mailbox mailbox;
  private final Process process;
  private final Thread relay;
  private @Nullable Mishap mishap;

  private ProcessActor(List<String> jvm, Mailbox mailbox, String testId) throws IOException {
    List<String> command = new ArrayList<>(jvm);
    command.addAll(
        List.of(MemberMain.class.getName(), mailbox.member(), mailbox.folder().toString()));
    this.mailbox = mailbox;
    Files.writeString(mailbox.folder().resolve(mailbox.member() + MemberMain.TEST_SUFFIX), testId);
    Process started = new ProcessBuilder(command).redirectErrorStream(true).start();
    this.process = started;
    this.relay = new Thread(() -> relay(started, mailbox.member()), "output-" + mailbox.member());
    relay.setDaemon(true);
    relay.start();
  }

  static void runAll(Run run, ExtensionContext test) throws IOException, InterruptedException {
    String dealer = run.settings().protocol().hasDealer() ? Run.DEALER : null;
    List<String> members = new ArrayList<>(run.parties());
    if (dealer != null) {
      members.add(dealer);
    }
    // A suite puts its own segments first.
    String id = test.getUniqueId().substring(test.getUniqueId().lastIndexOf("[engine:"));
    List<ProcessActor> actors = new ArrayList<>();
    Path folder = Files.createTempDirectory("crypten-test-");
    try {
      LoopbackCluster.create(run.parties(), dealer).writeTo(folder);
      List<String> jvm = JvmCommand.prepare(folder, test.getRequiredTestClass());
      for (String member : members) {
        actors.add(new ProcessActor(jvm, new Mailbox(folder, member), id));
      }
      Referee.judge(actors, run.timeout());
    } finally {
      actors.forEach(ProcessActor::kill);
      actors.forEach(ProcessActor::awaitEnd);
      Mailbox.remove(folder);
    }
  }

  /** Through System.out, which the build tool captures; the inherited stream may be its channel. */
  private static void relay(Process process, String member) {
    try (BufferedReader lines = process.inputReader()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.startsWith("WARNING: Using incubator modules")) {
          System.out.println("[" + member + "] " + line);
        }
      }
    } catch (IOException e) {
      // The process was killed.
    }
  }

  @Override
  public String name() {
    return mailbox.member();
  }

  @Override
  public boolean hasStarted() {
    return mailbox.has(Note.STARTED);
  }

  @Override
  public boolean hasEnded() {
    return !process.isAlive();
  }

  @Override
  public @Nullable Mishap mishap() {
    if (mishap == null) {
      // Asked first, since a process may write its last note at any moment before it ends.
      boolean ended = hasEnded();
      mishap = mailbox.read(Note.MISHAP);
      if (mishap == null && ended && !mailbox.has(Note.FINISHED)) {
        String text =
            "its JVM exited with status " + process.exitValue() + " before the test ended";
        mishap = Mishap.of(name(), new Trace(text, posted(), null));
      }
    }
    return mishap;
  }

  @Override
  public List<StackTraceElement> stack() throws InterruptedException {
    try {
      mailbox.discard(Note.STACK);
      process.getOutputStream().write('?');
      process.getOutputStream().flush();
    } catch (IOException e) {
      return List.of();
    }
    for (long left = ANSWER_MILLIS;
        left > 0 && !hasEnded() && !mailbox.has(Note.STACK);
        left -= POLL_MILLIS) {
      Thread.sleep(POLL_MILLIS);
    }
    return posted();
  }

  private List<StackTraceElement> posted() {
    Mishap note = mailbox.read(Note.STACK);
    return note == null ? List.of() : List.of(note.cause().getStackTrace());
  }

  private void kill() {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      // Through the handle, which leaves the rest of the output to be read.
      process.toHandle().destroyForcibly();
    }
  }

  private void awaitEnd() {
    boolean interrupted = Thread.interrupted();
    try {
      process.waitFor(ANSWER_MILLIS, TimeUnit.MILLISECONDS);
      relay.join(ANSWER_MILLIS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
