package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Cost;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.stock.Stock;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StockTest {
  private static final List<String> PAIR = List.of("a", "b");
  private static final Tensor WEIGHTS = values(0, 16);

  static List<Setup> setups() {
    return Setup.all().stream()
        .filter(
            setup ->
                setup.parties() < 5
                        && setup.protocol() != Protocol.TWO_PARTY
                        && setup.protocol() != Protocol.SPDZ2K
                    || setup.transport() == Setup.Transport.MEMORY && setup.parties() == 2)
        .toList();
  }

  private static Tensor values(long seed, int rows) {
    return Tensor.of(
        PlainTensor.of(
            new Random(seed).ints(rows * 16L, -8, 8).mapToDouble(k -> k / 4.0).toArray(),
            Shape.of(rows, 16)));
  }

  /**
   * Answers a query, checks the answer, and gives the part of the dealer's bytes that was in stock.
   */
  private static double answer(Session mpc, Stock stock, Tensor weights, Tensor query) {
    Tensor x = Tensor.secret(mpc.party(0), query::plain);
    Cost before = mpc.cost();
    long needed =
        stock.use(
            () -> {
              Tensor answer = Tensor.of(x.matmul(weights).relu().max(1).values().reveal());
              assertThat(
                      answer.sub(query.matmul(WEIGHTS).relu().max(1).values()).abs().max().item())
                  .isZero();
              return mpc.cost().since(before).dealerBytes();
            });
    return (double) stock.servedBytes() / Math.max(1, needed);
  }

  @ParameterizedTest
  @MethodSource("setups")
  void repeatedWorkComesWholeFromTheStock(Setup setup) {
    boolean stocked = setup.protocol() == Protocol.DEALER;
    setup.run(
        mpc -> {
          Tensor weights = Tensor.secret(mpc.party(1), WEIGHTS::plain);
          Stock stock = Stock.of(mpc, 1 << 26);
          int rows = stocked ? 700 : 1;
          assertThat(answer(mpc, stock, weights, values(1, rows))).isZero();
          answer(mpc, stock, weights, values(2, rows));
          for (int query = 3; query < 6; query++) {
            assertThat(answer(mpc, stock, weights, values(query, rows))).isEqualTo(stocked ? 1 : 0);
            // Other work may come between, with or without a wait.
            weights.mul(weights).sum().reveal();
            if (query == 4) {
              stock.awaitRefill();
            }
          }
          return true;
        });
  }

  @Test
  void workThatChangesIsRightAndTheStockCatchesUp() {
    Session.local(
        PAIR,
        mpc -> {
          Tensor weights = Tensor.secret(mpc.party(1), WEIGHTS::plain);
          List<Stock> stocks = List.of(Stock.of(mpc, 1 << 26), Stock.of(mpc, 1 << 26));
          for (int rows : new int[] {100, 100, 3, 700, 90}) {
            stocks.forEach(stock -> answer(mpc, stock, weights, values(rows, rows)));
          }
          stocks.forEach(
              stock -> assertThat(answer(mpc, stock, weights, values(7, 90))).isEqualTo(1));
        });
  }

  @Test
  void itHoldsNoMoreThanItsSize() {
    Session.local(
        PAIR,
        mpc -> {
          Tensor weights = Tensor.secret(mpc.party(1), WEIGHTS::plain);
          Stock stock = Stock.of(mpc, 300_000);
          for (int query = 0; query < 3; query++) {
            assertThat(answer(mpc, stock, weights, values(query, 700))).isLessThan(0.5);
          }
          assertThat(stock.servedBytes()).isBetween(200_000L, 300_000L);
        });
  }

  @Test
  void smallRequestsCountForWhatTheyTakeOfTheHeap() {
    Session.local(
        PAIR,
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(1), Tensor.ofLongs(1)::plain);
          Stock stock = Stock.of(mpc, 60_000);
          for (int run = 0; run < 3; run++) {
            assertThat(
                    stock.use(
                        () ->
                            Stream.iterate(x, y -> y.mul(y))
                                .skip(1000)
                                .findFirst()
                                .orElseThrow()
                                .reveal()
                                .item()))
                .isEqualTo(1);
          }
          assertThat(stock.servedBytes()).isBetween(400L, 1000L);
        });
  }

  @Test
  void anErrorInsideLeavesTheSessionUsable() {
    Session.local(
        PAIR,
        mpc -> {
          Tensor weights = Tensor.secret(mpc.party(1), WEIGHTS::plain);
          Stock stock = Stock.of(mpc, 1 << 26);
          answer(mpc, stock, weights, values(1, 100));
          assertThatThrownBy(() -> stock.use(() -> weights.mul(1e6).square().reveal()))
              .isInstanceOf(OverflowException.class);
          assertThatThrownBy(() -> stock.use(() -> stock.use(() -> 1)))
              .hasMessageContaining("nested");
          assertThat(answer(mpc, stock, weights, values(2, 100))).isZero();
          assertThat(answer(mpc, stock, weights, values(3, 100))).isEqualTo(1);
          assertThatThrownBy(() -> Stock.of(mpc, -1)).hasMessageContaining("expected 0 or more");
        });
  }

  @Test
  void partiesWhoseSizesDifferAreToldSo() {
    assertThatThrownBy(
            () ->
                Session.local(
                    PAIR,
                    mpc -> {
                      Tensor weights = Tensor.secret(mpc.party(1), WEIGHTS::plain);
                      answer(mpc, Stock.of(mpc, 1000 + mpc.self().rank()), weights, values(1, 10));
                    }))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("use a stock of 1001 bytes");
  }
}
