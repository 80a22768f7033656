package io.crypten4j.inspector;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.tensor.Probe;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Simulates a program again each time that the page asks for it. */
final class Reruns {
  private final List<String> parties;
  private final Consumer<Session> program;
  private final InspectorOptions options;
  private final AtomicReference<@Nullable RecordedRun> current = new AtomicReference<>();
  private Settings settings;
  private @Nullable Server server;

  Reruns(
      List<String> parties,
      Settings settings,
      Consumer<Session> program,
      InspectorOptions options) {
    this.options = options;
    this.parties = parties;
    this.settings = settings;
    this.program = program;
  }

  void loop(Function<Supplier<RecordedRun>, Server> serve) {
    try {
      OptionalInt bits = runOnce(serve);
      while (bits.isPresent()) {
        settings = settings.withFractionalBits(bits.getAsInt());
        bits = runOnce(serve);
      }
    } finally {
      if (server != null) {
        server.close();
      }
    }
  }

  /** Returns the precision of the next run, if the user wants one. */
  private OptionalInt runOnce(Function<Supplier<RecordedRun>, Server> serve) {
    RecordedRun earlier = current.get();
    Controls controls = earlier == null ? new Controls(true) : earlier.controls().again();

    try {
      Session.local(
          parties,
          settings,
          session -> {
            RecordedRun run = new RecordedRun(session, controls, options);
            Probe.attach(session, run);
            current.set(run);
            if (server == null) {
              server = serve.apply(() -> Objects.requireNonNull(current.get()));
            } else if (server.isClosed()) {
              // The user left between two runs, which only the earlier one was told.
              controls.leave(OptionalInt.empty());
            }
            program.accept(session);
          });
    } catch (RuntimeException e) {
      // Once there is a page, the failure is shown there.
      if (server == null) {
        throw e;
      }
    }
    return controls.awaitDecision();
  }
}
