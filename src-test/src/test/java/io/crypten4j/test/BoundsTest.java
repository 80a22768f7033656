package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A comparison is narrower only where that cannot change its answer, and its width tells nothing of
 * a constant.
 */
class BoundsTest {
  private static final double EDGE = 0x1p30 - 0x1p-16;
  private static final Tensor ENDS = Tensor.of(EDGE, -EDGE, 0, 0x1p-16, -0x1p-16, 1e9, -1e9);
  private static final double[] THRESHOLDS = {
    0,
    EDGE,
    -EDGE,
    0x1p30,
    -0x1p30,
    0x1p31,
    0x1p45,
    -0x1p45,
    1e300,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  static List<Setup> setups() {
    return Setup.all().stream()
        .filter(
            setup ->
                setup.transport() != Setup.Transport.TLS
                    && setup.parties() < 5
                    && setup.protocol() != Protocol.SIMULATE)
        .toList();
  }

  private static Tensor ends(Session mpc) {
    return Tensor.secret(mpc.party(0), ENDS::plain);
  }

  @ParameterizedTest
  @MethodSource("setups")
  void sumsUpToTheRingCompareRightlyWithAnyConstant(Setup setup) {
    setup.run(
        mpc -> {
          Tensor x =
              ends(mpc).mul(Tensor.secret(mpc.party(1), Tensor.full(ENDS.shape(), 1)::plain));
          Tensor plain = ENDS;
          for (int doublings = 0;
              doublings <= 15;
              doublings++, x = x.add(x), plain = plain.add(plain)) {
            assertThat(x.relu().gt(0).reveal()).isEqualTo(plain.gt(0).plain());
            assertThat(x.neg().argmax(0).reveal()).isEqualTo(plain.neg().argmax(0).plain());
            for (int t = doublings % 3; t < THRESHOLDS.length; t += 3) {
              assertThat(x.ge(THRESHOLDS[t]).reveal())
                  .as("2^%d times, against %s", doublings, THRESHOLDS[t])
                  .isEqualTo(plain.ge(THRESHOLDS[t]).plain());
            }
          }
          return true;
        });
  }

  @ParameterizedTest
  @MethodSource("setups")
  void publicFactorsAndAddendsLeaveNoBound(Setup setup) {
    setup.run(
        mpc -> {
          Tensor x = ends(mpc);
          assertThat(x.mul(30_000).gt(0).reveal()).isEqualTo(ENDS.gt(0).plain());
          assertThat(x.mul(30_000.5).gt(0).reveal()).isEqualTo(ENDS.gt(0).plain());
          assertThat(x.add(0x1p44).gt(0).all().reveal().toLongs()).containsExactly(1);
          assertThat(x.expand(4096, 7).sum(0).gt(0).reveal()).isEqualTo(ENDS.gt(0).plain());
          return true;
        });
  }

  @Test
  void aBoundFarInsideARoughThresholdStaysInside() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Tensor x =
              Tensor.secret(mpc.party(0), Tensor.full(Shape.of(2000), 0x1p-10)::plain)
                  .withFractionalBits(40);
          assertThat(Tensor.of(x.mul(x).sigmoid().reveal()).sub(0.5).abs().max().item())
              .isLessThan(1e-5);
        });
  }

  @Test
  void aBoundSavesTheSameWhateverTheConstant() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          List<Long> bounded =
              DoubleStream.of(THRESHOLDS)
                  .mapToObj(t -> dealerBytes(mpc, ends(mpc), t))
                  .distinct()
                  .toList();
          assertThat(bounded).hasSize(1);
          assertThat(bounded.get(0)).isLessThan(dealerBytes(mpc, ends(mpc).add(1), 0) * 2 / 3);
        });
  }

  private static long dealerBytes(Session mpc, Tensor x, double threshold) {
    Cost before = mpc.cost();
    x.lt(threshold);
    return mpc.cost().since(before).dealerBytes();
  }
}
