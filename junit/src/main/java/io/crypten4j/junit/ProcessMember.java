package io.crypten4j.junit;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.spi.ChildJvm;
import io.crypten4j.comm.spi.ChildJvms;
import io.crypten4j.junit.StatusFiles.Note;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A member in a JVM of its own, which runs {@link MemberMain}. */
final class ProcessMember implements RunningMember {
  private static final long ANSWER_MILLIS = 15_000;
  private static final long POLL_MILLIS = 10;

  private final StatusFiles status;
  private final ChildJvm jvm;
  private @Nullable MemberFailure failure;

  private ProcessMember(ChildJvms jvms, String member, String testId) throws IOException {
    this.status = new StatusFiles(jvms.folder(), member);
    Files.writeString(jvms.folder().resolve(member + MemberMain.TEST_SUFFIX), testId);
    this.jvm =
        jvms.startLabelled(
            member, TestJvm.flags(), MemberMain.class, List.of(member, jvms.folder().toString()));
  }

  @SuppressWarnings("try")
  static void runAll(TestRun run, ExtensionContext test) throws IOException, InterruptedException {
    String dealer = run.settings().protocol().hasDealer() ? TestRun.DEALER : null;
    List<String> members = new ArrayList<>(run.parties());
    if (dealer != null) {
      members.add(dealer);
    }
    // A suite puts its own segments first.
    String id = test.getUniqueId().substring(test.getUniqueId().lastIndexOf("[engine:"));
    List<ProcessMember> running = new ArrayList<>();
    try (ChildJvms jvms = ChildJvms.open(TestJvm.classPath(test.getRequiredTestClass()));
        ConfigurationRelay relay =
            new ConfigurationRelay(jvms.folder(), run.parties(), test::getConfigurationParameter)) {
      LoopbackCluster.create(run.parties(), dealer).writeTo(jvms.folder());
      TestJvm.writeProperties(jvms.folder());
      for (String member : members) {
        running.add(new ProcessMember(jvms, member, id));
      }
      Supervisor.judge(running, run.timeout());
    }
  }

  @Override
  public String name() {
    return status.member();
  }

  @Override
  public boolean hasStarted() {
    return status.has(Note.STARTED);
  }

  @Override
  public boolean hasEnded() {
    return !jvm.isAlive();
  }

  @Override
  public @Nullable MemberFailure failure() {
    if (failure == null) {
      // Asked first, since a process may write its last note at any moment before it ends.
      boolean ended = hasEnded();
      failure = status.read(Note.FAILURE);
      if (failure == null && ended && !status.has(Note.FINISHED)) {
        String text = "its JVM exited with status " + jvm.status() + " before the test ended";
        failure = MemberFailure.of(name(), new RemoteThrowable(text, posted(), null));
      }
    }
    return failure;
  }

  @Override
  public List<StackTraceElement> stack() throws InterruptedException {
    try {
      status.discard(Note.STACK);
      jvm.input().write('?');
      jvm.input().flush();
    } catch (IOException e) {
      return List.of();
    }
    for (long left = ANSWER_MILLIS;
        left > 0 && !hasEnded() && !status.has(Note.STACK);
        left -= POLL_MILLIS) {
      Thread.sleep(POLL_MILLIS);
    }
    return posted();
  }

  private List<StackTraceElement> posted() {
    MemberFailure note = status.read(Note.STACK);
    return note == null ? List.of() : List.of(note.cause().getStackTrace());
  }
}
