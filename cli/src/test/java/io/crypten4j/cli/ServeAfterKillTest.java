package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.serving.AskAgainException;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import io.crypten4j.federated.serving.InferenceDealer;
import io.crypten4j.federated.serving.InferenceServer;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.QuotaFile;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Members are processes that are killed or frozen, while clients keep asking. */
@Tag("long")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeAfterKillTest {
  private static final List<String> CLIENTS = List.of("ann", "bob", "eve");
  private static final int ANSWERS_BETWEEN = 10;

  @TempDir Path folder;
  private final LoopbackRoster local =
      LoopbackRoster.create(List.of("owner", "helper"), "dealer", CLIENTS);
  private final Map<String, Process> members = new HashMap<>();
  private final List<Load> loads = new ArrayList<>();
  private final Layer plain =
      Sequential.of(
          new Linear(4, 16, new Random(1)), Tensor::relu, new Linear(16, 3, new Random(2)));
  private volatile boolean asking = true;

  @BeforeEach
  void writeFiles() throws IOException {
    local.writeTo(folder);
    Files.write(folder.resolve("model.onnx"), OnnxExport.toBytes(plain, Shape.of(1, 4)));
  }

  @AfterEach
  void endAll() {
    asking = false;
    members.values().forEach(member -> member.destroyForcibly().onExit().join());
  }

  @Test
  void everyQueryGetsItsAnswerOrIsToldToAskAgain() throws Exception {
    for (String member : List.of("owner", "helper", "dealer")) {
      start(member);
    }
    startLoads(Duration.ofMinutes(2));
    List<String> victims = List.of("helper", "dealer", "owner");
    for (String member : victims) {
      awaitMore(load -> load.answers, ANSWERS_BETWEEN);
      members.get(member).destroyForcibly().waitFor();
      awaitMore(load -> load.refusals, 2);
      start(member);
    }
    awaitMore(load -> load.answers, ANSWERS_BETWEEN);
    endLoads();
    // A death costs a client at most the query whose answer it had not yet collected.
    QuotaFile quotas = QuotaFile.open(folder.resolve("owner.quota"));
    for (Load load : loads) {
      long answers = load.answers.get();
      assertThat(quotas.used(load.name)).isBetween(answers, answers + victims.size());
    }
    members.get("helper").destroy();
    assertThat(members.get("owner").waitFor()).isZero();
    assertThat(members.get("dealer").waitFor()).isZero();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFrozenServerIsWaitedFor() throws Exception {
    start("helper");
    Settings watchful =
        Settings.defaults()
            .withNetwork(NetworkOptions.defaults().withSilenceTimeout(Duration.ofSeconds(2)));
    CompletableFuture<Boolean> dealer =
        Shell.inThread(
            () -> {
              InferenceDealer.run(local.roster(), local.key("dealer"), watchful);
              return true;
            });
    ServedModel model =
        ServedModel.of(folder.resolve("model.onnx"))
            .withRange(new InputRange(0, 1))
            .withQuota(1_000_000)
            .withQuotaFile(folder.resolve("owner.quota"));
    try (InferenceServer owner =
        InferenceServer.start(
            local.roster(),
            local.key("owner"),
            model,
            ServerOptions.forJob("job").withSettings(watchful))) {
      startLoads(Duration.ofSeconds(3));
      awaitMore(load -> load.answers, ANSWERS_BETWEEN);
      signal("-STOP");
      awaitMore(load -> load.refusals, 1);
      signal("-CONT");
      awaitMore(load -> load.answers, ANSWERS_BETWEEN);
      endLoads();
      members.get("helper").destroy();
      assertThat(owner.await()).isEqualTo("helper");
    }
    assertThat(dealer.join()).isTrue();
  }

  private void signal(String signal) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill " + signal + " " + members.get("helper").pid())
                .start()
                .waitFor())
        .isZero();
  }

  private void start(String member) throws IOException {
    List<String> flags =
        new ArrayList<>(List.of("--roster=" + folder.resolve("roster.conf"), "--as=" + member));
    if (member.equals("owner")) {
      flags.addAll(
          List.of("--model=" + folder.resolve("model.onnx"), "--range=0:1", "--quota=1000000"));
    }
    members.put(
        member,
        ServeProcess.command(flags)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve(member + ".log").toFile()))
            .start());
  }

  private void startLoads(Duration timeout) {
    CLIENTS.forEach(name -> loads.add(new Load(name, timeout)));
  }

  private void endLoads() {
    asking = false;
    loads.forEach(load -> load.done.join());
  }

  /** Waits until every client has counted so many more, and throws any other error that one got. */
  private void awaitMore(Function<Load, AtomicLong> counter, int more) throws InterruptedException {
    Map<Load, Long> goals =
        loads.stream()
            .collect(Collectors.toMap(load -> load, load -> counter.apply(load).get() + more));
    while (loads.stream().anyMatch(load -> counter.apply(load).get() < goals.get(load))) {
      loads.forEach(load -> load.done.getNow(true));
      Thread.sleep(10);
    }
  }

  /** One client, which asks queries that all differ, on the same object throughout. */
  private final class Load {
    final String name;
    final AtomicLong answers = new AtomicLong();
    final AtomicLong refusals = new AtomicLong();
    final CompletableFuture<Boolean> done;

    Load(String name, Duration timeout) {
      this.name = name;
      this.done = Shell.inThread(() -> run(ClientOptions.forJob("job").withTimeout(timeout)));
    }

    private boolean run(ClientOptions options) {
      Random random = new Random(name.hashCode());
      InferenceClient client = null;
      while (asking) {
        try {
          client =
              client != null
                  ? client
                  : InferenceClient.connect(local.roster(), local.key(name), options);
          PlainTensor x = PlainTensor.of(random.doubles(4).toArray(), Shape.of(1, 4));
          assertThat(client.query(Map.of("input", x)).get("output").toDoubles())
              .containsExactly(
                  Tensor.noGrad(() -> plain.forward(Tensor.of(x))).plain().toDoubles(),
                  within(1e-3));
          answers.incrementAndGet();
        } catch (AskAgainException e) {
          assertThat(e).hasMessageContaining("ask again");
          refusals.incrementAndGet();
          LockSupport.parkNanos(200_000_000);
        }
      }
      Optional.ofNullable(client).ifPresent(InferenceClient::close);
      return true;
    }
  }
}
