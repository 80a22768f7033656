package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.ClassLossOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.ModelShares;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Under a real protocol, what depends on an overflow is not given out, and all else is. */
class AlarmsTest {
  private static final int MANY = 2048;

  private static void assertAlarm(Tensor x) {
    assertThatThrownBy(x::reveal)
        .isInstanceOf(OverflowException.class)
        .hasMessageContaining("simulate");
  }

  /** Ones, but for the last element. */
  private static Tensor lone(Session mpc, double value) {
    return secret(mpc, Tensor.cat(0, Tensor.ones(MANY - 1), Tensor.of(value)));
  }

  @ParameterizedTest
  @MethodSource("io.crypten4j.test.Setup#networked")
  void everyPartyIsToldAndMayGoOn(Setup setup) {
    setup.run(
        mpc -> {
          Tensor wrong = secret(mpc, 200000).mul(secret(mpc, 300000));
          assertAlarm(wrong);
          assertAlarm(wrong.add(wrong).sigmoid());
          assertThatThrownBy(() -> wrong.revealTo(mpc.party(1)))
              .isInstanceOf(OverflowException.class);
          // In the band that the top bits always catch, on either side.
          assertAlarm(lone(mpc, 0x1p16).mul(lone(mpc, 0x1p15)));
          assertAlarm(lone(mpc, -0x1p16).mul(lone(mpc, 0x1.2p15)));
          Tensor edge = secret(mpc, Tensor.full(Shape.of(MANY), 0x1p30 - Reference.ULP));
          assertThat(edge.mul(lone(mpc, -1)).reveal().toDoubles())
              .containsOnly(0x1p30 - Reference.ULP, Reference.ULP - 0x1p30);
          assertNear(secret(mpc, 32767).mul(secret(mpc, -32768)), -32767 * 32768.0);
          return true;
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void eachKindOfOverflowIsCaught(int parties) {
    run(
        parties,
        16,
        mpc -> {
          Tensor prices = secret(mpc, 250_000, 410_000, 975_000);
          assertAlarm(secret(mpc, 1, 2, 3).mseLoss(prices));
          assertAlarm(prices.var());
          assertAlarm(prices.dot(prices));
          assertAlarm(prices.dot(Tensor.of(1e4, 1e4, 1e4)));
          assertAlarm(secret(mpc, 0x1p16).square());
          assertAlarm(lone(mpc, 0x1p16).square());
          assertAlarm(prices.div(secret(mpc, 1e-5)));
          assertAlarm(secret(mpc, 1e-11).reciprocal());
          assertAlarm(prices.pow(1.7));
          assertAlarm(prices.mul(1e9));
          assertAlarm(prices.mul(1_000_000_000L));
          assertAlarm(prices.mul(secretLongs(mpc, 1_000_000_000L)));
          assertAlarm(secret(mpc, 1e9).expand(100).norm());
          assertAlarm(
              secret(mpc, Tensor.full(Shape.of(100_000), 1e3))
                  .dot(secret(mpc, Tensor.full(Shape.of(100_000), 1e3))));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void largeSumsAreNoOverflow(int parties) {
    run(
        parties,
        16,
        mpc -> {
          Tensor sum = secret(mpc, 1e9).expand(70_000).sum();
          assertNear(sum.gt(6.9e13), 1);
          assertNear(sum.div(70_000), 1e9);
          assertNear(sum.div(secret(mpc, 1e5)), 7e8);
          assertNear(sum.mul(secret(mpc, 0x1p-16)), 7e13 * 0x1p-16);
          assertNear(sum.mul(0.3), 2.1e13);
          assertNear(sum.sqrt(), Math.sqrt(7e13));
        });
  }

  @Test
  void aClassOutOfRangeIsAnError() {
    run(
        mpc -> {
          Tensor logits = secret(mpc, Tensor.ones(3, 3)).withGrad();
          Tensor loss = logits.crossEntropy(secretLongs(mpc, 1, 2, 3));
          assertAlarm(loss);
          assertAlarm(loss.gradients(logits).get(0));
          assertAlarm(logits.nllLoss(secretLongs(mpc, 0, -1, 2)));
          assertAlarm(secret(mpc, Tensor.ones(2, 100)).crossEntropy(secretLongs(mpc, 99, 100)));
          assertNear(
              logits.crossEntropy(secretLongs(mpc, 0, -100, 2), ClassLossOptions.defaults()),
              Math.log(3));
        });
    assertThatThrownBy(
            () ->
                simulate(
                    mpc ->
                        secret(mpc, Tensor.ones(1, 3)).crossEntropy(secretLongs(mpc, 3)).reveal()))
        .isInstanceOf(OverflowException.class)
        .hasMessageContainingAll(
            "crossEntropy", "a class number is out of range", "AlarmsTest.java");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 100})
  void anIndexAtTheEndOfTheRingReadsZero(int size) {
    run(
        mpc -> {
          Tensor table = secret(mpc, Tensor.arange(size).add(10.0));
          assertNear(
              table.take(secretLongs(mpc, Long.MIN_VALUE, Long.MIN_VALUE + 1, Long.MAX_VALUE, 1)),
              0,
              0,
              0,
              11);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {4, MANY})
  void aChoiceDiscardsOnlyTheOverflowsThatItDiscards(int count) {
    run(
        mpc -> {
          Tensor x = secret(mpc, Tensor.cat(0, Tensor.ones(count - 1), Tensor.of(1e6)));
          Tensor squares = x.square().add(1);
          assertNear(squares.where(x.lt(10), x).sum(), 2 * (count - 1) + 1e6);
          assertNear(squares.keep(Tensor.arange(count).lt(2)).sum(), 4);
          assertAlarm(squares.keep(x.gt(10)));
          assertAlarm(x.where(x.lt(10), squares));
          assertAlarm(squares.relu());
          assertAlarm(squares.clamp(0, 1));
        });
  }

  @Test
  void anUnreadLossRaisesNothing() {
    run(
        mpc -> {
          Tensor w = secret(mpc, 1).withGrad();
          Tensor loss = w.mseLoss(secret(mpc, 1e6));
          assertNear(loss.gradients(w).get(0), -2 * 999_999);
          assertAlarm(loss);
        });
  }

  @Test
  void anOldOverflowIsNotForgotten() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 1e5).square();
          Tensor y = secret(mpc, 1);
          Tensor one = secret(mpc, 1);
          for (int step = 0; step < 3000; step++) {
            x = x.mul(0).add(one).mul(one);
            y = y.mul(one);
          }
          assertNear(y, 1);
          assertAlarm(x);
          assertThatThrownBy(x.shared().toBinary().not()::reveal)
              .isInstanceOf(OverflowException.class);
        });
  }

  @Test
  void nothingIsSavedOrExported(@TempDir Path folder) {
    run(
        mpc -> {
          Linear model = new Linear(1, 1);
          model.weight().set(secret(mpc, 1e5).square().reshape(1, 1));
          assertThatThrownBy(() -> ModelShares.save(mpc, model, folder.resolve(mpc.self().name())))
              .isInstanceOf(OverflowException.class);
          assertThatThrownBy(() -> model.revealTo(mpc.party(0)))
              .isInstanceOf(OverflowException.class);
        });
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void noShareIsSent() {
    Wiretap tap = new Wiretap();
    Function<Integer, Long> words =
        count -> {
          long before = tap.wordsBetweenParties.get();
          new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY)
              .run(
                  tap::wrap,
                  mpc -> {
                    assertAlarm(secret(mpc, 1e5).square().expand(count));
                    return true;
                  });
          return tap.wordsBetweenParties.get() - before;
        };
    assertThat(words.apply(5000)).isEqualTo(words.apply(1));
  }

  @Test
  void aDiscardedElementTakesItsOverflowThroughAReshape() {
    run(
        mpc -> {
          Tensor rows = secret(mpc, Tensor.of(2, 1e6).reshape(1, 2, 1));
          Tensor products = rows.matmul(secret(mpc, Tensor.of(3e4).reshape(1, 1)));
          Tensor first = Tensor.of(1, 0).reshape(1, 2, 1).eq(1);
          assertNear(products.keep(first), 6e4, 0);
          assertThatThrownBy(products.keep(first.logicalNot())::reveal)
              .isInstanceOf(OverflowException.class);
        });
  }
}
