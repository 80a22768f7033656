package io.crypten4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rounds and bytes follow from the plan, so a test can hold them. Times are for the benchmark. */
class WorkloadCostTest {
  @ParameterizedTest
  @CsvSource({
    "mul, 2, 33.1",
    "mul-chain, 2000, 0.04",
    "matmul, 2, 8.7",
    "relu, 4, 24.6",
    "max, 21, 7",
    "exp, 4, 5",
    "reciprocal, 12, 28",
    "sigmoid, 4, 5",
    "softmax, 28, 20",
    "mlp-train, 48, 7.6",
    "conv, 2, 4.01",
    "lenet-infer, 36, 70",
    "lenet-train, 82, 195"
  })
  void staysWithinItsRoundsAndMegabytes(String name, int rounds, double megabytes) {
    Workload workload = Workloads.all().get(name).apply(1);
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Random random = new Random(1);
          List<Tensor> inputs =
              workload.inputs().stream()
                  .map(input -> Tensor.secret(mpc.party(0), () -> input.values().apply(random)))
                  .toList();
          Cost before = mpc.cost();
          workload.run().apply(inputs);
          Cost cost = mpc.cost().since(before);
          assertThat(cost.rounds()).isBetween(1L, (long) rounds);
          assertThat(cost.bytes() / 1e6).isLessThanOrEqualTo(megabytes);
        });
  }
}
