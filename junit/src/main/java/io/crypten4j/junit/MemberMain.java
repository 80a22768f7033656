package io.crypten4j.junit;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Names;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.junit.StatusFiles.Note;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** One member's process. A party has JUnit run the test again, and {@link TestRun} calls back. */
final class MemberMain {
  static final String TEST_SUFFIX = ".test";

  private static volatile @Nullable MemberMain current;

  private final StatusFiles status;
  private volatile Thread worker = Thread.currentThread();

  private MemberMain(StatusFiles status) {
    this.status = status;
  }

  /** The member that this JVM is, or null in the test's own JVM. */
  static @Nullable MemberMain current() {
    return current;
  }

  /** Takes the member's name and the run's folder. */
  public static void main(String[] arguments) {
    MemberMain member = new MemberMain(new StatusFiles(Path.of(arguments[1]), arguments[0]));
    current = member;
    InputStream parent = System.in;
    System.setIn(InputStream.nullInputStream());
    Thread requests = new Thread(() -> member.answer(parent), "stack-requests");
    requests.setDaemon(true);
    requests.start();
    Runtime.getRuntime().addShutdownHook(new Thread(member::onExit));
    try {
      member.work();
    } catch (Throwable e) {
      member.report(e);
    }
    member.status.post(Note.FINISHED);
    System.exit(0);
  }

  private void work() throws IOException {
    Properties inherited = new Properties();
    try (InputStream in = Files.newInputStream(file(StatusFiles.PROPERTIES_FILE))) {
      inherited.load(in);
    }
    inherited.forEach(System.getProperties()::putIfAbsent);
    if (status.member().equals(TestRun.DEALER)) {
      try (Dealer dealer = Dealer.listen(cluster(), key())) {
        status.post(Note.STARTED);
        dealer.serveOne();
      } catch (PeerException e) {
        // The parties judge a broken session: the test may have expected it.
      }
      return;
    }
    try {
      Class.forName("org.junit.platform.launcher.Launcher");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "runIn = PROCESSES needs org.junit.platform:junit-platform-launcher as a test dependency",
          e);
    }
    Relaunch.run(
        Files.readString(file(status.member() + TEST_SUFFIX)),
        key -> ConfigurationRelay.ask(status.folder(), status.member(), key),
        this::report);
    if (!status.has(Note.STARTED)) {
      report(new IllegalStateException("JUnit did not run the test in this party's JVM"));
    }
  }

  void play(Settings settings, TestRun.Body body) throws Throwable {
    Thread before = worker;
    worker = Thread.currentThread();
    Session session = Session.connect(cluster(), key(), "test", settings);
    try {
      status.post(Note.STARTED);
      body.runAndClose(session);
    } catch (Throwable e) {
      // Before the others hear of it, so that the first report is that of the cause.
      report(e);
      throw e;
    } finally {
      session.abort();
      worker = before;
    }
  }

  private synchronized void report(Throwable thrown) {
    if (!status.has(Note.FAILURE)) {
      status.post(Note.FAILURE, MemberFailure.of(status.member(), thrown));
    }
  }

  /** Each byte from the test's JVM asks for the stack. */
  private void answer(InputStream parent) {
    try {
      while (parent.read() >= 0) {
        postStack();
      }
    } catch (IOException e) {
      // The test's JVM has gone, and this one follows.
    }
  }

  private void onExit() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    if (!status.has(Note.FINISHED)) {
      postStack();
    }
  }

  private synchronized void postStack() {
    RemoteThrowable stack = new RemoteThrowable("", List.of(worker.getStackTrace()), null);
    status.post(Note.STACK, MemberFailure.of(status.member(), stack));
  }

  private Cluster cluster() {
    return Cluster.read(file(Names.CLUSTER_FILE));
  }

  private MemberKey key() {
    return MemberKey.read(file(status.member() + ".key"));
  }

  private Path file(String name) {
    return status.folder().resolve(name);
  }
}
