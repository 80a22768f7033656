package io.crypten4j.examples;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Dealer;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.InferenceServer;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The members of an inference service, a process each. {@link #main} is what each one runs. */
final class ServiceProcesses implements AutoCloseable {
  static final List<String> SERVERS = List.of("owner", "helper");
  static final String DEALER = "dealer";
  static final String JOB = "example";

  private final Map<String, Process> processes = new LinkedHashMap<>();

  ServiceProcesses(Path roster, Path model, InputRange range) throws IOException {
    start("owner", roster.toString(), model.toString(), range.toString());
    start("helper", roster.toString());
    start(DEALER, roster.toString());
  }

  /** The arguments are a name and the roster, and at the owner also the model and the range. */
  public static void main(String[] args) throws IOException {
    Roster roster = Roster.read(Path.of(args[1]));
    MemberKey key = MemberKey.read(Path.of(args[1]).resolveSibling(args[0] + ".key"));
    if (key.name().equals(DEALER)) {
      try (Dealer dealer = Dealer.listen(roster.cluster(), key)) {
        dealer.serveOne();
      }
      return;
    }
    ServerOptions options = ServerOptions.forJob(JOB);
    InferenceServer server =
        args.length == 2
            ? InferenceServer.start(roster, key, options)
            : InferenceServer.start(
                roster,
                key,
                ServedModel.of(Path.of(args[2])).withRange(InputRange.parse(args[3])),
                options);
    try (server) {
      // It serves until the parent closes this pipe, or dies.
      System.in.readAllBytes();
    }
  }

  private void start(String name, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--add-modules=jdk.incubator.vector", "-XX:+UseParallelGC", "-Xmx1g"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ServiceProcesses.class.getName(), name));
    command.addAll(List.of(arguments));
    processes.put(
        name,
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start());
  }

  Process process(String name) {
    return Objects.requireNonNull(processes.get(name));
  }

  @Override
  public void close() throws IOException {
    try {
      for (Process process : processes.values()) {
        process.getOutputStream().close();
      }
      for (Process process : processes.values()) {
        process.onExit().completeOnTimeout(process, 20, TimeUnit.SECONDS).join();
      }
    } finally {
      processes.values().forEach(Process::destroyForcibly);
    }
  }
}
