package io.crypten4j.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class AccuracyTest {
  @ParameterizedTest
  @ValueSource(strings = {"mlp-train", "lenet-train"})
  void aTrainingStepIsRightAndASkippedOrRoughOneIsNot(String name) {
    Workload workload = Workloads.all().get(name).apply(1);
    List<List<Tensor>> revealed =
        Session.localResults(
                List.of("a", "b"),
                Settings.defaults(),
                mpc -> {
                  List<Tensor> inputs = workload.share(mpc);
                  return List.of(reveal(workload.run().apply(inputs)), reveal(inputs));
                })
            .get("a");
    List<Tensor> got = revealed.get(0);
    List<Tensor> values = revealed.get(1);
    List<Tensor> expected = workload.run().apply(values);
    assertThat(Accuracy.of(workload, got, expected).fault(workload)).isEmpty();

    List<Tensor> rough = new ArrayList<>(expected);
    rough.set(1, expected.get(1).mul(1.03));
    assertThat(Accuracy.of(workload, rough, expected).fault(workload).orElseThrow())
        .contains("gradient");

    List<Tensor> skipped = new ArrayList<>(expected);
    for (int weight = 2; weight < values.size(); weight++) {
      skipped.set(2 * (weight - 2), values.get(weight));
    }
    assertThat(Accuracy.of(workload, skipped, expected).fault(workload).orElseThrow())
        .contains("new weight");
  }

  private static List<Tensor> reveal(List<Tensor> secrets) {
    return secrets.stream().map(secret -> Tensor.of(secret.reveal())).toList();
  }
}
