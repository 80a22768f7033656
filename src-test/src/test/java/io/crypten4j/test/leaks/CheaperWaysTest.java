package io.crypten4j.test.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.stock.Stock;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only large tensors, many parties or a stock bring onto the wire. Every secret is zero. */
class CheaperWaysTest {
  private static final List<String> PHASES = List.of("stripes", "stages", "limbs", "stock");

  private static Tensor zeros(Session mpc, int... sizes) {
    return Secrets.ZERO.reals(mpc.party(1), Shape.of(sizes)).neg();
  }

  private static void program(Session mpc, Recording tape) {
    tape.begin(mpc, "stripes");
    zeros(mpc, 20_000).relu();
    tape.begin(mpc, "stages");
    zeros(mpc, 1 << 13).rsqrt();
    tape.begin(mpc, "limbs");
    zeros(mpc, 40, 64)
        .matmul(zeros(mpc, 64, 200).withGrad())
        .mul(zeros(mpc, 40, 200))
        .mean()
        .backward();
    tape.begin(mpc, "stock");
    Stock stock = Stock.of(mpc, 1 << 26);
    // The third run takes the numbers of streams that were ordered for another program.
    for (int length : new int[] {2048, 2048, 1024, 1024}) {
      Tensor x = zeros(mpc, length);
      stock.use(() -> length == 2048 ? x.relu() : x.mul(x).sigmoid());
    }
    stock.awaitRefill();
    assertThat(stock.servedBytes()).isPositive();
    tape.begin(mpc, "closing");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void viewsAreUniformAndNoWordRepeats(int parties) {
    Cast cast = new Cast(Protocol.DEALER, parties);
    Inspection inspection = new Inspection(cast, cast.record(CheaperWaysTest::program));
    for (String party : cast.parties()) {
      assertThat(inspection.words(cast.dealer(), party, "stripes")).isNotEmpty();
      assertThat(inspection.received(party, PHASES)).isEmpty();
    }
  }
}
