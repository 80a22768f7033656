package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.averaging.Aggregator;
import io.crypten4j.federated.averaging.Coordinator;
import io.crypten4j.federated.averaging.Participant;
import io.crypten4j.federated.averaging.Plan;
import io.crypten4j.federated.averaging.RoundResult;
import io.crypten4j.federated.averaging.Update;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times rounds of federated averaging without the training: each participant is a thread that
 * returns the weights it was given. Each has its own key and its own TLS connections.
 */
public final class FederatedRoundCost {
  private long lastNanos = System.nanoTime();
  private Duration lastCpu = cpu();

  private FederatedRoundCost() {}

  /** The properties {@code participants}, {@code hidden} and {@code rounds} change the run. */
  public static void main(String[] args) throws IOException {
    Map<String, Tensor> weights = FederatedFashion.model(Integer.getInteger("hidden", 128)).state();
    System.out.println(weights.values().stream().mapToInt(Tensor::numel).sum() + " weights");
    Plan plan =
        Plan.of("cost", weights, FederatedFashion.COORDINATOR, FederatedFashion.AGGREGATORS)
            .withRounds(Integer.getInteger("rounds", 6))
            .withTiming(FederatedFashion.timing());
    LoopbackRoster keys = FederatedFashion.keys(Integer.getInteger("participants", 200));
    try (TempFolder folder = TempFolder.create()) {
      run(keys, plan, weights, folder.path());
    }
  }

  private static void run(
      LoopbackRoster keys, Plan plan, Map<String, Tensor> weights, Path folder) {
    Roster roster = keys.roster();
    FederatedRoundCost clock = new FederatedRoundCost();
    List<Aggregator> aggregators = new ArrayList<>();
    try {
      for (String name : FederatedFashion.AGGREGATORS) {
        aggregators.add(Aggregator.start(roster, keys.key(name), plan, folder.resolve(name)));
      }
      for (String name : roster.clients()) {
        Thread participant =
            new Thread(
                () ->
                    Participant.run(
                        roster, keys.key(name), plan, task -> Update.of(task.weights(), 100)));
        participant.setDaemon(true);
        participant.start();
      }
      String name = FederatedFashion.COORDINATOR;
      Coordinator.run(roster, keys.key(name), plan, folder.resolve(name), weights, clock::report);
    } finally {
      aggregators.forEach(Aggregator::close);
    }
  }

  private void report(RoundResult result) {
    long nanos = System.nanoTime();
    Duration cpu = cpu();
    System.out.printf(
        Locale.ROOT,
        "round %d: %d participants, %.2f s, %.2f s of CPU%n",
        result.round(),
        result.participants().size(),
        (double) (nanos - lastNanos) / 1e9,
        (double) cpu.minus(lastCpu).toMillis() / 1e3);
    lastNanos = nanos;
    lastCpu = cpu;
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
