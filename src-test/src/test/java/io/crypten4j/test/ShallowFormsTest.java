package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.math.Curve;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Choices;
import io.crypten4j.core.spi.tensor.ops.Shallow;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShallowFormsTest {
  private static final String SETUPS = "io.crypten4j.test.ShallowFormsTest#setups";
  private static final Setup PAIR = new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY);
  private static final double ULP = 0x1p-16;

  static List<Setup> setups() {
    return Setup.all().stream()
        .filter(setup -> setup.transport() != Setup.Transport.TLS && setup.parties() <= 3)
        .toList();
  }

  private static Tensor onGrid(Tensor x, int bits) {
    return x.mul(Math.scalb(1.0, bits)).round().div(Math.scalb(1.0, bits));
  }

  private static Tensor random(long seed, double size, int... sizes) {
    return onGrid(Tensor.randn(Shape.of(sizes), new Random(seed)).mul(size), 16);
  }

  /** Two exact factors give a value with twice the fractional bits. */
  private static Value unrounded(Session mpc, Tensor x, Tensor factor) {
    return Unrounded.mul(
        Value.of(Tensor.secret(mpc.party(0), x::plain)),
        Value.of(Tensor.secret(mpc.party(1), factor::plain)));
  }

  private static Value unrounded(Session mpc, Tensor x) {
    return unrounded(mpc, x, Tensor.scalar(1));
  }

  private static void assertClose(Value actual, Tensor expected, double ulps) {
    Tensor errors = Tensor.of(Tensor.of(actual).reveal()).sub(expected).abs().flatten();
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(errors.max().plain().item() / ULP)
        .as("element %d", errors.argmax(0).plain().toLongs()[0])
        .isLessThanOrEqualTo(ulps);
  }

  /**
   * The tiniest rows are rounded to 2^-24, and then magnified by up to one over the root of
   * epsilon.
   */
  @ParameterizedTest
  @MethodSource(SETUPS)
  void normsAreRightFromTinyRowsToLargeOnes(Setup setup) {
    Tensor sizes =
        Tensor.of(0, 0x1p-16, 0x1p-12, 0x1p-8, 0.125, 1, 4.25, 4.5, 4.75, 5, 40, 700, 16_000)
            .unsqueeze(1);
    Tensor rows = random(1, 1, 1, 48).add(0.25).expand(sizes.numel(), 48);
    Tensor x = rows.mul(sizes);
    Tensor gain = random(2, 1, 48);
    setup.run(
        mpc -> {
          Value secret = unrounded(mpc, rows, sizes);
          Value weight = Value.of(Tensor.secret(mpc.party(1), gain::plain));
          assertClose(
              Shallow.normalise(secret, weight, true, 1e-5),
              x.standardize(new int[] {1}, 1e-5).mul(gain),
              16);
          assertClose(
              Shallow.normalise(secret, Value.of(gain), false, 1e-6), x.rmsNorm(gain, 1e-6), 24);
          return true;
        });
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource(SETUPS)
  void softmaxIsRightWhereverTheLargestLies(Setup setup) {
    Tensor heights = Tensor.of(-3000, -20, 0, 3.9, 4, 4.2, 7.75, 100, 380).unsqueeze(1);
    Tensor notLast = Tensor.arange(70).lt(69);
    Tensor scores =
        Tensor.cat(
                0,
                random(3, 1, 9, 70).add(heights).keep(notLast),
                heights.expand(9, 70).keep(notLast),
                random(4, 30, 2, 70))
            .add(5000);
    for (double factor : new double[] {1, 0.125, Math.sqrt(1.0 / 80)}) {
      Tensor raw = onGrid(scores.div(factor), 16);
      setup.run(
          mpc -> {
            assertClose(
                Shallow.softmax(unrounded(mpc, raw), factor), raw.mul(factor).softmax(1), 2);
            return true;
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 1800, 4000})
  void softmaxOfEqualScoresAddsUpAtAnyLength(int length) {
    Tensor scores =
        Tensor.full(Shape.of(1, length), 3.96875).keep(Tensor.arange(length).lt(length - 1));
    PAIR.run(
        mpc -> {
          assertClose(Shallow.softmax(unrounded(mpc, scores), 1), scores.softmax(1), 1.5);
          return true;
        });
  }

  @ParameterizedTest
  @MethodSource(SETUPS)
  void curvesAndTheLargestAreRight(Setup setup) {
    Tensor x = Tensor.cat(0, random(5, 6, 200), Tensor.of(-1999, 1999, 0, 1999, 300));
    setup.run(
        mpc -> {
          Value secret = unrounded(mpc, x);
          assertClose(Shallow.curve(secret, Curve.GELU_TANH), x.geluTanh(), 8);
          assertClose(Shallow.curve(secret, Curve.SILU), x.silu(), 8);
          assertClose(Shallow.largest(secret), Tensor.arange(x.numel()).eq(201), 0);
          return true;
        });
  }

  @Test
  void theLargestRowBearsTheLargestGain() {
    Tensor x = Tensor.of(260_000, 3, 4, 5);
    Tensor gain = Tensor.of(249, 1, 1, 1);
    PAIR.run(
        mpc -> {
          assertClose(
              Shallow.normalise(unrounded(mpc, x), Value.of(gain), false, 1e-5),
              x.rmsNorm(gain, 1e-5),
              498 * 16);
          return true;
        });
  }

  @Test
  void eachFormTakesItsRounds() {
    PAIR.run(
        mpc -> {
          Value x = unrounded(mpc, random(6, 1, 500));
          Value gain = Value.of(Tensor.secret(mpc.party(0), random(7, 1, 500)::plain));
          List<Long> rounds = new ArrayList<>();
          for (Runnable form :
              List.<Runnable>of(
                  () -> Shallow.normalise(x, gain, true, 1e-5),
                  () -> Shallow.softmax(x, 1),
                  () -> Shallow.largest(x))) {
            mpc.sync();
            Cost before = mpc.cost();
            form.run();
            rounds.add(mpc.cost().since(before).rounds());
          }
          assertThat(rounds).containsExactly(8L, 13L, 17L);
          return true;
        });
  }

  @Test
  void whatIsBeyondANarrowRangeRaisesTheAlarm() {
    PAIR.run(
        mpc -> {
          Value ones = Value.of(Tensor.ones(2));
          for (Value beyond :
              List.of(
                  Shallow.softmax(unrounded(mpc, Tensor.of(389, 0)), 1),
                  Shallow.softmax(unrounded(mpc, Tensor.of(-4097, 0)), 1),
                  Shallow.softmax(unrounded(mpc, Tensor.of(0x1p15, 0)), 1),
                  Shallow.curve(unrounded(mpc, Tensor.of(-2001, 0)), Curve.GELU),
                  Shallow.normalise(unrounded(mpc, Tensor.of(3e5, 0)), ones, false, 1e-5),
                  Shallow.normalise(unrounded(mpc, Tensor.of(0x1p29, 0x1p29)), ones, true, 1e-5),
                  Shallow.normalise(
                      unrounded(mpc, Tensor.of(1, 0)), Value.of(Tensor.of(1, 251)), false, 1e-5),
                  Shallow.largest(unrounded(mpc, Tensor.of(5e6, 0))),
                  Unrounded.round(unrounded(mpc, Tensor.of(5e6, 0))),
                  Unrounded.round(unrounded(mpc, Tensor.of(65_536), Tensor.of(32_767))),
                  Shallow.curve(unrounded(mpc, Tensor.of(1000), Tensor.of(2_147_483)), Curve.GELU),
                  Choices.keep(
                      Value.of(Tensor.of(0, 1, 1).ne(0)),
                      Shallow.softmax(unrounded(mpc, Tensor.of(500, 387, 0)), 1)))) {
            assertThatThrownBy(Tensor.of(beyond)::reveal).isInstanceOf(OverflowException.class);
          }
          mpc.sync();
          return true;
        });
  }
}
