package io.crypten4j.inspector;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.tensor.Probe;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows a session's graph and cost in a local web page or in a file. A simulation also shows its
 * values, and can be stepped through. No value or share of a real session reaches an inspector.
 *
 * <pre>{@code
 * Session.local(parties, Settings.defaults().withProtocol(Protocol.SIMULATE), mpc -> {
 *   Inspector.attach(mpc);
 *   ...
 * });
 * }</pre>
 */
public final class Inspector implements AutoCloseable {
  private final RecordedRun run;
  private final @Nullable Server server;

  private Inspector(RecordedRun run, @Nullable Server server) {
    this.run = run;
    this.server = server;
  }

  /**
   * Serves the page, and prints its address to standard error. A simulation waits at its first
   * operation until it is started from the page, and ends with a {@link
   * java.util.concurrent.CancellationException} if the user exits early. A real session never
   * waits. The page keeps the JVM alive until the user exits it or the inspector is closed.
   */
  public static Inspector attach(Session session) {
    return attach(session, InspectorOptions.defaults());
  }

  /** Like {@link #attach(Session)}, with a title or another link. */
  public static Inspector attach(Session session, InspectorOptions options) {
    RecordedRun run = new RecordedRun(session, new Controls(false), options);
    Probe.attach(session, run);
    return new Inspector(run, serve(() -> run));
  }

  /** Only records, for {@link #writeReport}. It opens no port and never pauses. */
  public static Inspector record(Session session) {
    return record(session, InspectorOptions.defaults());
  }

  /** Like {@link #record(Session)}, with a title or another link. */
  public static Inspector record(Session session, InspectorOptions options) {
    Controls controls = new Controls(false);
    controls.detach();
    RecordedRun run = new RecordedRun(session, controls, options);
    Probe.attach(session, run);
    return new Inspector(run, null);
  }

  /**
   * Simulates a program under the page's control, as often as the user asks and with the precision
   * that they choose. It returns when they exit. The program's failures are shown on the page. It
   * also runs again when a name that they run to never comes up, to return to where they were.
   *
   * @param settings those of the first run; their protocol is replaced by {@link Protocol#SIMULATE}
   */
  public static void debug(List<String> parties, Settings settings, Consumer<Session> program) {
    debug(parties, settings, program, InspectorOptions.defaults());
  }

  /** Like {@link #debug(List, Settings, Consumer)}, with a title or another link. */
  public static void debug(
      List<String> parties,
      Settings settings,
      Consumer<Session> program,
      InspectorOptions options) {
    new Reruns(parties, settings.withProtocol(Protocol.SIMULATE), program, options)
        .loop(Inspector::serve);
  }

  private static Server serve(Supplier<RecordedRun> run) {
    Server server = Server.start(run);
    System.err.println("inspector: open " + server.uri());
    return server;
  }

  /**
   * The page's address, which holds the token that lets a browser in.
   *
   * @throws IllegalStateException if this inspector only records
   */
  public URI uri() {
    if (server == null) {
      throw new IllegalStateException("this inspector only records; use attach for a page");
    }
    return server.uri();
  }

  /**
   * Writes the page, with the run so far, as one file that needs no server. A simulation's report
   * holds some of its values, so only its owner can read the file.
   *
   * @throws java.io.UncheckedIOException if the file cannot be written
   */
  public void writeReport(Path file) {
    ReportWriter.write(run, file);
  }

  /** Stops serving the page, and lets a paused program go on. Reports can still be written. */
  @Override
  public void close() {
    run.controls().detach();
    if (server != null) {
      server.close();
    }
  }
}
