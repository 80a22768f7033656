package io.crypten4j.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.tensor.Probe;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A finished run, read the way that the page reads it. */
record Recorded(RecordedRun run, Views views) {
  static final List<String> PARTIES = List.of("alice", "bob");
  static final Settings SIMULATE = Settings.defaults().withProtocol(Protocol.SIMULATE);

  /** Observes the first party. An overflow ends the program, and is in the record. */
  static Recorded of(Settings settings, Consumer<Session> program) {
    AtomicReference<RecordedRun> run = new AtomicReference<>();
    try {
      Session.local(
          PARTIES,
          settings,
          mpc -> {
            if (mpc.self().rank() == 0) {
              Controls controls = new Controls(false);
              controls.detach();
              run.set(new RecordedRun(mpc, controls, InspectorOptions.defaults()));
              Probe.attach(mpc, run.get());
            }
            program.accept(mpc);
          });
    } catch (OverflowException e) {
      assertThat(run.get().controls().state().reason()).isEqualTo(e.getMessage());
    }
    return new Recorded(run.get(), new Views(run.get()));
  }

  static Tensor secret(Session mpc, double... values) {
    return Tensor.secret(mpc.party(0), () -> PlainTensor.of(values));
  }

  List<RecordedOperation> nodes() {
    return run.graphs().stream().flatMap(graph -> graph.nodes().stream()).toList();
  }

  RecordedOperation first(String operation) {
    return nodes().stream().filter(n -> n.operation().equals(operation)).findFirst().orElseThrow();
  }
}
