package io.crypten4j.test;

import static io.crypten4j.junit.RunIn.PROCESSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.junit.MultiPartyTest;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

/** Whole programs, with each party and the dealer in a JVM of its own. */
@Tag("long")
class AcrossProcessesTest {
  @MultiPartyTest(
      parties = {2, 3},
      runIn = PROCESSES)
  void sumsSalariesForOnePartyAlone(Session mpc) {
    double salary = 50_000.25 + 1000 * mpc.self().rank();
    Optional<PlainTensor> total =
        mpc.parties().stream()
            .map(party -> Tensor.secret(party, () -> PlainTensor.scalar(salary)))
            .reduce(Tensor::add)
            .orElseThrow()
            .revealTo(mpc.party(1));
    if (mpc.party(1).isSelf()) {
      assertThat(total.orElseThrow().item())
          .isEqualTo(mpc.parties().size() == 2 ? 101_000.5 : 153_000.75);
    } else {
      assertThat(total).isEmpty();
    }
  }

  @MultiPartyTest(runIn = PROCESSES)
  void learnsALineFromColumnsOfTwoOwners(Session mpc) {
    double[][] left = {{-1}, {-1}, {1}, {1}};
    double[][] right = {{-1}, {1}, {-1}, {1}};
    double[][] twiceLeftMinusRightPlusHalf = {{-0.5}, {-2.5}, {3.5}, {1.5}};
    Tensor x =
        Tensor.cat(
            1,
            Tensor.secret(mpc.party(0), () -> PlainTensor.of(left)),
            Tensor.secret(mpc.party(1), () -> PlainTensor.of(right)));
    Tensor y = Tensor.secret(mpc.party(0), () -> PlainTensor.of(twiceLeftMinusRightPlusHalf));
    Layer model = new Linear(2, 1).secret(mpc.party(0));
    Optimizer sgd = Sgd.of(model.parameters(), 0.2);
    for (int epoch = 0; epoch < 30; epoch++) {
      for (Batch batch : Batches.shuffled(x, y, 2)) {
        sgd.zeroGrad();
        model.forward(batch.x()).mseLoss(batch.y()).backward();
        sgd.step();
      }
    }
    assertThat(model.parameters().get(0).get().reveal().toDoubles())
        .containsExactly(new double[] {2, -1}, within(1e-3));
    assertThat(model.parameters().get(1).get().reveal().item()).isCloseTo(0.5, within(1e-3));
  }

  @MultiPartyTest(runIn = PROCESSES)
  void partiesWithDifferentConstantsRevealNothing(Session mpc) {
    Tensor x = Tensor.secret(mpc.party(0), () -> PlainTensor.of(1.0, 2.0));
    assertThatThrownBy(() -> x.add(0.5 + mpc.self().rank()).reveal())
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("the programs differ");
    mpc.abort();
  }
}
