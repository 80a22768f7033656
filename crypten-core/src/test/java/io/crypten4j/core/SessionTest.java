package io.crypten4j.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.PeerException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(300)
class SessionTest {
  private static boolean isFirst(Session mpc) {
    return mpc.self().rank() == 0;
  }

  @Test
  void onePartyIsRefused() {
    assertThatThrownBy(() -> Session.local(List.of("alone"), mpc -> {}))
        .hasMessageContaining("at least 2 parties");
  }

  @Test
  void revealToGivesTheOthersNothing() {
    Map<String, Optional<PlainTensor>> results =
        Session.localResults(
            Runs.names(3),
            Settings.defaults(),
            mpc -> Runs.share(mpc, 0, 20000001).revealTo(mpc.party("p1")));
    assertThat(results.values())
        .containsExactly(
            Optional.empty(), Optional.of(PlainTensor.of(20000001.0)), Optional.empty());
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.NEGATIVE_INFINITY, 1e15, 0x1p30})
  void aBadInputIsRefusedAtItsOwnerAndTheSessionGoesOn(double bad) {
    Runs.each(
        2,
        mpc -> {
          assertThatThrownBy(() -> Runs.share(mpc, 0, 1, 2, bad))
              .isInstanceOf(isFirst(mpc) ? IllegalArgumentException.class : PeerException.class)
              .hasMessageContaining(isFirst(mpc) ? "index [2]" : "p0 could not provide its input");
          assertThat(Runs.share(mpc, 0, 7).reveal().item()).isEqualTo(7);
        });
  }

  @Test
  void aBadShapeAtOnePartyLeavesNoTrace() {
    Runs.each(
        2,
        mpc -> {
          ArithmeticSharedTensor x = Runs.share(mpc, 0, 1, 2, 3);
          if (isFirst(mpc)) {
            assertThatThrownBy(() -> x.mul(PlainTensor.of(1, 2)))
                .hasMessageContainingAll("mul", "[3]", "[2]");
            assertThatThrownBy(() -> x.add(PlainTensor.scalar(Double.NaN)))
                .hasMessageContainingAll("add", "NaN");
          }
          assertThat(x.sum().reveal().item()).isEqualTo(6);
        });
  }

  private static void assertDriftStopsAll(
      BiFunction<Session, ArithmeticSharedTensor, ArithmeticSharedTensor> program,
      String... words) {
    AtomicBoolean revealed = new AtomicBoolean();
    assertThatThrownBy(
            () ->
                Runs.each(
                    2,
                    mpc ->
                        revealed.set(
                            program.apply(mpc, Runs.share(mpc, 0, 1, 2, 3)).reveal() != null)))
        .isInstanceOf(PeerException.class)
        .hasMessageContainingAll(words);
    assertThat(revealed).isFalse();
  }

  @Test
  void partiesThatDriftApartStopBeforeRevealing() {
    assertDriftStopsAll(
        (mpc, x) -> isFirst(mpc) ? x.exp() : x.log(), "programs differ", "exp", "log");
    assertDriftStopsAll(
        (mpc, x) -> isFirst(mpc) ? x : x.mul(x), "programs differ", "reveal", "mul");
    assertDriftStopsAll(
        (mpc, x) -> isFirst(mpc) ? x.mul(x) : x, "programs differ", "reveal", "mul");
    assertDriftStopsAll((mpc, x) -> x.add(PlainTensor.scalar(mpc.self().rank())), "constants");
    assertDriftStopsAll(
        (mpc, x) ->
            x.add(
                PlainTensor.of(
                    new double[3 + 3 * mpc.self().rank()], Shape.of(1 + mpc.self().rank(), 3))),
        "[1, 3]",
        "[2, 3]");
    assertDriftStopsAll((mpc, x) -> List.of(x.neg(), x).get(mpc.self().rank()), "other tensors");
    assertDriftStopsAll(
        (mpc, x) -> Runs.share(mpc, mpc.self().rank(), 1), "input of p0", "input of p1");
    assertDriftStopsAll(
        (mpc, x) -> Runs.share(mpc, 1 - mpc.self().rank(), 1), "input of p0", "input of p1");
  }

  @Test
  void aPartysExceptionIsRethrownAndItsTextStaysWithIt() {
    List<String> heard = Collections.synchronizedList(new ArrayList<>());
    assertThatThrownBy(
            () ->
                Runs.each(
                    3,
                    mpc -> {
                      try {
                        // Once this returns anywhere, every party is inside its program.
                        Runs.share(mpc, 0, 1).reveal();
                        if (mpc.self().rank() == 1) {
                          throw new IllegalStateException("salary 123");
                        }
                        Runs.share(mpc, 0, 1).reveal();
                      } catch (PeerException e) {
                        heard.add(e.getMessage());
                      }
                    }))
        .hasMessage("salary 123");
    assertThat(heard)
        .hasSize(2)
        .allSatisfy(text -> assertThat(text).contains("p1").doesNotContain("123"));
  }

  @Test
  void aFailureFirstMetOnTheLineToTheDealerIsNotThrownAgainAtClose() {
    Phaser both = new Phaser(2);
    Runs.each(
        2,
        mpc -> {
          ArithmeticSharedTensor x = Runs.share(mpc, 0, 3);
          both.arriveAndAwaitAdvance();
          if (!isFirst(mpc)) {
            mpc.abort();
          }
          both.arriveAndAwaitAdvance();
          if (isFirst(mpc)) {
            assertThatThrownBy(() -> x.mul(x).reveal()).isInstanceOf(PeerException.class);
            assertThatCode(mpc::close).doesNotThrowAnyException();
          }
        });
  }

  @Test
  void independentWorkSharesItsRoundsAndAnOperandIsOpenedOnce() {
    Runs.each(
        2,
        mpc -> {
          ArithmeticSharedTensor x = Runs.share(mpc, 0, new double[6400]);
          ArithmeticSharedTensor y = Runs.share(mpc, 1, new double[6400]);
          mpc.sync();
          Cost before = mpc.cost();
          x.mul(y);
          y.mul(x);
          x.mul(y);
          Cost cost = mpc.cost().since(before);
          assertThat(cost.rounds()).isEqualTo(2);
          // Each owner sends its input. Each product sends one bit to be rounded, and three for its
          // alarm.
          assertThat(cost.bytes()).isEqualTo(2 * (6400 * 8 + 3 * 4 * 6400 / 8));
        });
  }

  @Test
  void aLongProgramSpansManyWindows() {
    double[] got =
        Runs.reveal(
            2,
            mpc -> {
              ArithmeticSharedTensor one = Runs.share(mpc, 0, 1);
              ArithmeticSharedTensor count = one;
              for (int i = 0; i < 3000; i++) {
                count = count.mul(one).add(one);
              }
              return count;
            });
    assertThat(got).containsExactly(3001);
  }

  @Test
  void aSimulationNamesTheLineThatOverflows() {
    assertThatThrownBy(
            () -> Runs.each(1, mpc -> Runs.share(mpc, 0, 200000).mul(Runs.share(mpc, 0, 300000))))
        .isInstanceOf(OverflowException.class)
        .hasMessageContainingAll("mul", "SessionTest.java:");
  }

  @Test
  void textShowsNoValues() {
    Runs.each(
        2,
        mpc ->
            assertThat(Runs.share(mpc, 0, 4242) + " " + PlainTensor.of(4242.0))
                .doesNotContain("4242")
                .contains("[1]"));
  }
}
