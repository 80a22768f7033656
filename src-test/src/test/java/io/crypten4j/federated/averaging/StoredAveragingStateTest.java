package io.crypten4j.federated.averaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Parser;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingProgress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The servers' files of release 0.1.0 after one round: east gave (1, -2) and a loss of 1 from 30
 * samples, and west (3, 2) and a loss of 3 from 10.
 */
class StoredAveragingStateTest {
  private static final Path SAMPLES = Path.of("src/test/resources/formats/0.1.0/averaging");
  private static final Plan PLAN =
      Plan.of("sample", Map.of("weight", Tensor.zeros(2)), "hub", List.of("clinic", "lab"))
          .withMinimum(2)
          .withMetrics("loss");

  @Test
  void theCoordinatorKnowsItsRoundAndWeights() {
    AveragingProgress progress = read("hub", AveragingProgress.parser());
    assertThat(progress.getFinishedRounds()).isEqualTo(1);
    assertMean(PLAN.codec().unpack(progress.getWeights(), "hub"));
  }

  @Test
  void theAggregatorsKnowWhatTheyRevealed() {
    long[] sum = new long[PLAN.codec().words()];
    for (String server : PLAN.aggregators()) {
      AveragingLedger ledger = read(server, AveragingLedger.parser());
      assertThat(ledger.getRevealed()).isTrue();
      assertThat(ledger.getOpening().getAttempt().getRound()).isEqualTo(1);
      assertThat(ledger.getSealed().getSharingIdsMap()).containsOnlyKeys("east", "west");
      WordShares.add(sum, ledger.getSum().getWords());
    }
    RoundResult result = PLAN.codec().mean(1, List.of("east", "west"), sum).orElseThrow();
    assertThat(result.samples()).isEqualTo(40);
    assertThat(result.metrics()).isEqualTo(Map.of("loss", 1.5));
    assertMean(result.weights());
  }

  private static <M> M read(String server, Parser<M> parser) {
    return new StateFile(SAMPLES.resolve(server + ".state"), server, PLAN)
        .read(parser)
        .orElseThrow();
  }

  private static void assertMean(Map<String, Tensor> weights) {
    assertThat(weights)
        .hasEntrySatisfying(
            "weight", mean -> assertThat(mean.plain().toDoubles()).containsExactly(1.5, -1));
  }
}
