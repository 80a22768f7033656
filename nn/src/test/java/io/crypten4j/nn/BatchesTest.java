package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BatchesTest {
  private static List<Long> epoch(Batches batches) {
    List<Long> rows = new ArrayList<>();
    for (Batch batch : batches) {
      long[] x = batch.x().reveal().toLongs();
      assertThat(batch.y().neg().reveal().toLongs()).isEqualTo(x);
      Arrays.stream(x).forEach(rows::add);
    }
    return rows;
  }

  @Test
  void partiesAgreeOnANewOrderForEachEpoch() {
    Map<String, List<List<Long>>> orders =
        Session.localResults(
            List.of("a", "b", "c"),
            Settings.defaults(),
            mpc -> {
              Tensor x = Tensor.secret(mpc.party(0), Tensor.arange(50)::plain);
              Batches batches = Batches.shuffled(x, x.neg(), 16);
              assertThat(batches.size()).isEqualTo(4);
              return List.of(epoch(batches), epoch(batches));
            });
    assertThat(orders.values()).containsOnly(orders.get("a"));
    assertThat(orders.get("a").get(0))
        .isNotEqualTo(orders.get("a").get(1))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 50).boxed().toList());
  }

  @Test
  void rowsMustLineUp() {
    assertThatThrownBy(() -> Batches.inOrder(Tensor.zeros(3, 2), Tensor.zeros(4), 2))
        .hasMessageContainingAll("[3, 2]", "[4]");
  }
}
