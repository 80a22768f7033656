package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small inputs on which fixed-point MPC is known to go silently wrong. */
class PitfallsTest {
  @ParameterizedTest
  @ValueSource(ints = {1000, 30000})
  void aMillionLargeProductsAreAllRight(int size) {
    double[] a =
        new Random(1).ints(1_000_000, -256, 256).mapToDouble(i -> size + i / 256.0).toArray();
    double[] b =
        new Random(2).ints(a.length, -256, 256).mapToDouble(i -> size + i / 512.0).toArray();
    run(
        size == 1000 ? 3 : 2,
        16,
        mpc -> {
          double[] got = secret(mpc, a).mul(secret(mpc, b)).reveal().toDoubles();
          assertThat(
                  IntStream.range(0, a.length)
                      .filter(i -> Math.abs(got[i] - a[i] * b[i]) > Reference.ULP)
                      .count())
              .isZero();
        });
  }

  /** Each product lies just below a whole unit, where the parties' own roundings could add up. */
  @ParameterizedTest
  @ValueSource(ints = {12, 16, 20})
  void publicFactorsAreWithinOneUnitAmongThreeParties(int bits) {
    double ulp = Math.scalb(1.0, -bits);
    double largest = Math.scalb(1.0, 62 - 2 * bits) - ulp;
    run(
        3,
        bits,
        mpc -> {
          for (double value : new double[] {1 - ulp, largest, -largest}) {
            Tensor x = secret(mpc, Tensor.full(Shape.of(100_000), value));
            assertThat(Arrays.stream(x.mul(ulp).reveal().toDoubles()).distinct())
                .allMatch(got -> Math.abs(got - value * ulp) < ulp);
          }
          // The largest result of a fraction alone: its sum is beyond the range, but its mean is
          // not.
          Tensor mean = secret(mpc, largest, -largest).expand(4, 2).mean(0);
          assertThat(mean.reveal().toDoubles()).containsExactly(largest, -largest);
        });
  }

  @Test
  void productsHoldAt24Bits() {
    Shape many = Shape.of(100_000);
    run(
        2,
        24,
        mpc ->
            assertThat(
                    Arrays.stream(
                            secret(mpc, Tensor.full(many, 5))
                                .mul(secret(mpc, Tensor.full(many, 6)))
                                .reveal()
                                .toDoubles())
                        .distinct()
                        .toArray())
                .containsExactly(30));
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 20})
  void comparisonsHoldAtOtherPrecisions(int bits) {
    run(
        2,
        bits,
        mpc -> {
          assertThat(secret(mpc, -1, 5).relu().reveal().toDoubles()).containsExactly(0, 5);
          assertThat(secret(mpc, 1, 5).lt(secret(mpc, 2, 2)).reveal().toDoubles())
              .containsExactly(1, 0);
        });
  }

  @Test
  void functionsHoldFarFromOne() {
    run(
        mpc -> {
          assertNear(secret(mpc, 900).div(secret(mpc, 90, 300, 1200)), 10, 3, 0.75);
          assertNear(secret(mpc, 0.01, 196, 225).sqrt(), 0.1, 14, 15);
          assertNear(secret(mpc, 30, 40).norm(), 50);
          assertNear(secret(mpc, 1000).log(), 6.907755);
          assertNear(secret(mpc, 8, -700).exp(), 2980.958, 0);
          assertNear(secret(mpc, -1, 1.5, 2).erf(), -0.842701, 0.966105, 0.995322);
          assertNear(secret(mpc, -800).sigmoid(), 0);
          assertNear(secret(mpc, 2, -2).pow(5), 32, -32);
          assertNear(secret(mpc, 2).pow(7), 128);
        });
  }

  @Test
  void resultsOutsideADomainAreFixed() {
    run(
        mpc -> {
          assertNear(secret(mpc, 0).reciprocal(), 0);
          assertNear(secret(mpc, 5).div(secret(mpc, 0)), 0);
          assertNear(secret(mpc, 0, -3).log(), -100, -100);
          assertNear(secret(mpc, 0, -3).sqrt(), 0, 0);
          assertNear(secret(mpc, 0, -3).rsqrt(), 0, 0);
          assertNear(secret(mpc, 0, -3).pow(1.5), 0, 0);
          assertNear(secret(mpc, 21, 1e9).exp(), 0x1p30, 0x1p30);
        });
  }

  @Test
  void softmaxIgnoresMaskedEntries() {
    run(
        mpc -> {
          for (double mask : new double[] {-1e4, -1e9}) {
            assertNear(secret(mpc, 1, 2, mask).softmax(0), 0.268941, 0.731059, 0);
          }
          for (double mask : new double[] {-1e4, -1e9, -3.4e38, Double.NEGATIVE_INFINITY}) {
            assertNear(
                secret(mpc, 1, 2, 0).add(Tensor.of(0, 0, mask)).softmax(0), 0.268941, 0.731059, 0);
          }
          assertNear(secret(mpc, Tensor.ones(1, 300)).crossEntropy(secretLongs(mpc, 7)), 5.703782);
        });
  }

  @Test
  void spreadsHoldForLargeAndSmallValues() {
    run(
        mpc -> {
          assertNear(
              secret(mpc, 0, 30, 60).layerNorm(Tensor.ones(3), null, 1e-5), -1.224745, 0, 1.224745);
          // These deviations are rounded at random by under one ulp, and then divided by 0.0247.
          double bound = Reference.FUNCTION.applyAsDouble(1.214665) + Reference.ULP / 0.0247;
          assertThat(
                  secret(mpc, 0, 0.03, 0.06)
                      .layerNorm(Tensor.ones(3), null, 1e-5)
                      .reveal()
                      .toDoubles())
              .containsExactly(new double[] {-1.214665, 0, 1.214665}, within(bound));
          Tensor x = secret(mpc, 2, 4, 6, 8);
          assertNear(x.var(), 20.0 / 3);
          assertNear(x.var(new int[0], 0, false), 5);
          assertNear(x.reshape(2, 2).var(0), 8, 8);
          assertNear(secret(mpc, 1, -1, 2, 3).gt(0).mean(), 0.75);
        });
  }

  /** A deviation of 45,000 has a square beyond 2^30, so this needs 15 bits or fewer. */
  @Test
  void salariesHaveTheirDeviationOrAnAlarm() {
    double[] salaries = {20000, 50000, 80000, 110000};
    run(2, 14, mpc -> assertNear(secret(mpc, salaries).std(), 38729.83));
    assertThatThrownBy(() -> simulate(mpc -> secret(mpc, salaries).var()))
        .isInstanceOf(OverflowException.class);
  }

  @Test
  void largeWholeNumbersComeBackExactly() {
    run(
        mpc -> {
          assertThat(secret(mpc, 20000001).reveal().item()).isEqualTo(20000001);
          assertThat(secretLongs(mpc, 20000001).reveal().toLongs()).containsExactly(20000001);
        });
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, 1e15})
  void aBadInputIsRefusedByItsIndex(double value) {
    assertThatThrownBy(() -> run(mpc -> secret(mpc, 1, 2, value).reveal()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("index [2]");
  }

  @Test
  void anAveragePoolCanLeavePaddingOut() {
    PoolOptions options =
        PoolOptions.kernel(3).withStride(1).withPadding(1).withCountIncludePad(false);
    run(
        mpc ->
            assertNear(
                secret(mpc, Tensor.ones(1, 1, 3, 3)).avgPool2d(options),
                1,
                1,
                1,
                1,
                1,
                1,
                1,
                1,
                1));
  }

  @Test
  void eitherTheModelOrTheDataMayBePublic() {
    Tensor x = Tensor.of(1, -2).reshape(1, 2);
    Tensor weight = Tensor.of(3, 1, 1, 2).reshape(2, 2);
    Tensor bias = Tensor.of(0.5, 1);
    run(
        mpc -> {
          assertNear(x.linear(secret(mpc, weight), secret(mpc, bias)).relu(), 1.5, 0);
          assertNear(secret(mpc, x).linear(weight, bias).relu(), 1.5, 0);
        });
  }

  @Test
  void differentIndicesStopBothParties() {
    assertThat(
            failures(
                mpc ->
                    secret(mpc, 1, 2)
                        .indexSelect(
                            0, isFirst(mpc) ? Tensor.ofLongs(0, 1) : Tensor.ofLongs(1, 0))))
        .hasSize(2);
  }

  @Test
  void differentShapesAreBothNamed() {
    assertThat(failures(mpc -> secret(mpc, 1, 2, 3).expand(isFirst(mpc) ? 1 : 2, 3).square()))
        .hasSize(2)
        .anySatisfy(
            message ->
                assertThat(message).contains(Shape.of(1, 3).toString(), Shape.of(2, 3).toString()));
  }

  private static boolean isFirst(Session mpc) {
    return mpc.party(0).isSelf();
  }

  /** The messages of the parties at which the reveal failed. */
  private static List<String> failures(Function<Session, Tensor> program) {
    List<String> messages = Collections.synchronizedList(new ArrayList<>());
    assertThatThrownBy(
            () ->
                run(
                    mpc -> {
                      try {
                        program.apply(mpc).reveal();
                      } catch (PeerException e) {
                        messages.add(e.getMessage());
                        throw e;
                      }
                    }))
        .isInstanceOf(PeerException.class);
    return messages;
  }

  @Test
  void onePartyMayOnlySimulate() {
    assertThatThrownBy(() -> run(1, 16, Session::sync))
        .isInstanceOf(IllegalArgumentException.class);
    double result =
        run(
            1,
            Settings.defaults().withProtocol(Protocol.SIMULATE),
            mpc -> secret(mpc, 3).square().reveal().item());
    assertThat(result).isEqualTo(9);
  }
}
