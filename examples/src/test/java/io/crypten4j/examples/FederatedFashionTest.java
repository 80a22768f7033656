package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.averaging.RoundResult;
import io.crypten4j.federated.averaging.Task;
import io.crypten4j.federated.averaging.Update;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(900)
class FederatedFashionTest {
  @BeforeEach
  void needsTheData() {
    assumeTrue(
        Files.isDirectory(FashionMnist.DEBIAN_FOLDER), "dataset-fashion-mnist is not installed");
  }

  @Test
  void tenParticipantsWithTwoDropoutsGiveThePlainAverage(@TempDir Path folder) throws Exception {
    FederatedFashion job = new FederatedFashion(FashionMnist.DEBIAN_FOLDER, 10, 2, 5, 64);
    List<RoundResult> results = runInThreads(job, folder);
    assertThat(results).hasSize(5);

    // The plain run never sees the secure one's weights, so errors would add up over the rounds.
    Map<String, Tensor> plain = FederatedFashion.model().state();
    double worst = 0;
    for (RoundResult result : results) {
      int round = result.round();
      List<Integer> staying =
          IntStream.range(0, 10).filter(i -> !job.dropsOut(i, round)).boxed().toList();
      assertThat(result.participants())
          .hasSize(8)
          .isEqualTo(staying.stream().map(i -> "p" + i).toList());
      Task task = Task.of(round, plain, 1);
      plain = mean(staying.stream().map(i -> FederatedFashion.train(job.rowsOf(i), task)).toList());
      for (Map.Entry<String, Tensor> entry : plain.entrySet()) {
        Tensor secure = Objects.requireNonNull(result.weights().get(entry.getKey()));
        assertThat(secure.plain().toDoubles())
            .containsExactly(entry.getValue().plain().toDoubles(), within(1e-4));
        worst = Math.max(worst, secure.sub(entry.getValue()).abs().max().plain().item());
      }
    }
    System.out.println("largest difference from plain averaging: " + worst);
    assertThat(results.get(4).metrics().get("loss"))
        .isLessThan(results.get(0).metrics().get("loss"));
  }

  @Test
  void everyRoleRunsAsAProcess(@TempDir Path folder) throws Exception {
    new FederatedFashion(FashionMnist.DEBIAN_FOLDER, 3, 1, 2, 32).launch(folder);
    assertThat(folder.resolve("coordinator.state")).isNotEmptyFile();
  }

  private static List<RoundResult> runInThreads(FederatedFashion job, Path folder)
      throws Exception {
    LoopbackRoster keys = FederatedFashion.keys(job.participants());
    List<RoundResult> results = new CopyOnWriteArrayList<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> roles = new ArrayList<>();
      for (String name : FederatedFashion.names(keys.roster())) {
        roles.add(
            threads.submit(() -> job.play(keys.roster(), keys.key(name), folder, results::add)));
      }
      for (Future<?> role : roles) {
        role.get();
      }
    } finally {
      threads.shutdownNow();
    }
    return results;
  }

  private static Map<String, Tensor> mean(List<Update> updates) {
    double total = (double) updates.stream().mapToLong(Update::samples).sum();
    Map<String, Tensor> mean = new HashMap<>();
    for (Update update : updates) {
      double part = (double) update.samples() / total;
      update.weights().forEach((name, value) -> mean.merge(name, value.mul(part), Tensor::add));
    }
    return mean;
  }
}
