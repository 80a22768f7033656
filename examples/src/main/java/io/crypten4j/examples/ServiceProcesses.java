package io.crypten4j.examples;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Settings;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.InferenceDealer;
import io.crypten4j.federated.serving.InferenceServer;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The members of an inference service, a process each. {@link #main} is what each one runs. */
final class ServiceProcesses implements AutoCloseable {
  static final List<String> SERVERS = List.of("owner", "helper");
  static final String DEALER = "dealer";
  static final String JOB = "example";

  /** Enough for any run of the benchmark. */
  private static final long QUOTA = Integer.MAX_VALUE;

  private final Processes processes =
      new Processes(ServiceProcesses.class, Processes.FAST, Map.of());

  ServiceProcesses(Path roster, Path model, InputRange range) throws IOException {
    processes.start("owner", "owner", roster.toString(), model.toString(), range.toString());
    processes.start("helper", "helper", roster.toString());
    processes.start(DEALER, DEALER, roster.toString());
  }

  /** The arguments are a name and the roster, and at the owner also the model and the range. */
  public static void main(String[] args) throws IOException {
    Roster roster = Roster.read(Path.of(args[1]));
    MemberKey key = MemberKey.read(Path.of(args[1]).resolveSibling(args[0] + ".key"));
    if (key.name().equals(DEALER)) {
      InferenceDealer.run(roster, key, Settings.defaults());
      return;
    }
    ServerOptions options = ServerOptions.forJob(JOB);
    InferenceServer server =
        args.length == 2
            ? InferenceServer.start(roster, key, options)
            : InferenceServer.start(
                roster,
                key,
                ServedModel.of(Path.of(args[2]))
                    .withRange(InputRange.parse(args[3]))
                    .withQuota(QUOTA)
                    .withQuotaFile(Path.of(args[1]).resolveSibling("owner.quota")),
                options);
    try (server) {
      // It serves until the parent closes this pipe, or dies.
      System.in.readAllBytes();
    }
  }

  void kill(String name) {
    processes.kill(name);
  }

  @Override
  public void close() throws IOException {
    try (processes) {
      processes.stop();
    }
  }
}
