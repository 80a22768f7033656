package io.crypten4j.data.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.internal.stats.Bisection;
import io.crypten4j.data.internal.stats.ScaledAmounts;
import io.crypten4j.data.internal.stats.StatisticsRecord;
import io.crypten4j.data.internal.stats.WideIntegers;
import io.crypten4j.data.spi.AmountSource.Cut;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the statistics of the owners' amounts by comparing them in secret with public bounds. */
public final class AmountSearch {
  /** 240 bits hold the sum of 10^13 amounts in the units of {@link ScaledAmounts}. */
  private static final int LIMBS = 10;

  private final Session mpc;
  private final Map<String, AmountSource> own = new HashMap<>();

  /** Where the bounds of the current step cut each own column. */
  private final IdentityHashMap<AmountSource, Map<BigDecimal, Cut>> cuts = new IdentityHashMap<>();

  private AmountSearch(Session mpc) {
    this.mpc = mpc;
  }

  /**
   * Starts a search at every party at once, if the pool is large enough. That is all it discloses.
   *
   * @param sources gives a party's amounts, and is called at that party only
   * @param limit has passed {@link PoolLimit#requireSame}
   */
  public static AmountSearch over(
      Session mpc, Function<Party, ? extends AmountSource> sources, PoolLimit limit) {
    // An owner could steer the search, by answering each step for other amounts.
    Coverage.requireTrustedParties(mpc.settings(), "joint statistics");
    AmountSearch search = new AmountSearch(mpc);
    LocalWork.atEachOwner(mpc, party -> search.own.put(party.name(), sources.apply(party)));
    limit.requireEnough(search.counts());
    return search;
  }

  private Tensor counts() {
    return fromEachOwner(1, amounts -> new long[] {amounts.count()});
  }

  /**
   * Computes the statistics, and discloses them to all.
   *
   * @param start the session's cost when the caller began
   */
  public Statistics reveal(Cost start) {
    long count =
        Purpose.of("the number of amounts in the pool", () -> counts().sum(0).reveal())
            .toLongs()[0];
    Tensor sum =
        WideIntegers.carried(
            wideFromEachOwner(LIMBS, amounts -> ScaledAmounts.units(amounts.sum())).sum(0));
    Tensor squares =
        wideFromEachOwner(2 * LIMBS, amounts -> ScaledAmounts.squareUnits(amounts.sumOfSquares()))
            .sum(0);
    // The variance, times count * (count - 1).
    Tensor spread =
        WideIntegers.carried(squares.mul(Tensor.ofLongs(count)).sub(WideIntegers.square(sum)));
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal pairs = n.multiply(n.subtract(BigDecimal.ONE));
    double[] found =
        revealByBisection(
            List.of(
                bound -> WideIntegers.atLeast(sum, ScaledAmounts.units(bound.multiply(n))),
                bound ->
                    WideIntegers.atLeast(
                        spread,
                        ScaledAmounts.squareUnits(bound.multiply(bound.abs()).multiply(pairs))),
                bound -> countBelow(bound).lt(Tensor.ofLongs(1)),
                bound -> medianAtLeast(bound, count),
                bound -> countBelow(bound).lt(Tensor.ofLongs(count))));
    Cost cost = mpc.cost().since(start);
    return new StatisticsRecord(
        count,
        found[0],
        found[1],
        found[2],
        found[3],
        found[4],
        cost.rounds(),
        cost.bytes(),
        cost.dealerBytes(),
        cost.elapsed().toMillis() / 1000.0);
  }

  /** Each test gives a secret bit: whether its number reaches a bound. They share their rounds. */
  private double[] revealByBisection(List<Function<BigDecimal, Tensor>> tests) {
    List<Bisection> searches = Stream.generate(Bisection::new).limit(tests.size()).toList();
    for (int step = 0; step < Bisection.STEPS; step++) {
      cutAt(searches.stream().map(Bisection::bound).distinct().toList());
      Tensor[] bits = new Tensor[tests.size()];
      for (int i = 0; i < bits.length; i++) {
        bits[i] = tests.get(i).apply(searches.get(i).bound());
      }
      boolean[] answers =
          Purpose.of(
                  "a step of the search for the mean, deviation, minimum, median and maximum",
                  () -> Tensor.cat(0, bits).reveal())
              .toBooleans();
      for (int i = 0; i < answers.length; i++) {
        searches.get(i).answer(answers[i]);
      }
    }
    return searches.stream().mapToDouble(Bisection::result).toArray();
  }

  /**
   * Searching for the two middle amounts would disclose them. But where exactly half lie below a
   * bound, their mean reaches it just if the nearest below is no farther than the nearest above.
   */
  private Tensor medianAtLeast(BigDecimal bound, long count) {
    Tensor below =
        wideFromEachOwner(
            LIMBS, amounts -> ScaledAmounts.gapBelow(cut(amounts, bound).below(), bound));
    Tensor above =
        wideFromEachOwner(
            LIMBS, amounts -> ScaledAmounts.gapAbove(cut(amounts, bound).above(), bound));
    Tensor wins = WideIntegers.atLeast(above.unsqueeze(0), below.unsqueeze(1)).to(DType.INT).sum(1);
    Tensor nearest = wins.ge(Tensor.ofLongs(mpc.parties().size())).to(DType.INT).sum(0);
    Tensor nearestIsBelow = nearest.gt(Tensor.ofLongs(0)).to(DType.INT);
    return countBelow(bound).mul(2L).sub(nearestIsBelow).lt(Tensor.ofLongs(count));
  }

  private Tensor countBelow(BigDecimal bound) {
    return fromEachOwner(1, amounts -> new long[] {cut(amounts, bound).countBelow()}).sum(0);
  }

  private Tensor wideFromEachOwner(int limbs, Function<AmountSource, BigInteger> value) {
    return fromEachOwner(limbs, amounts -> WideIntegers.of(value.apply(amounts), limbs));
  }

  /** A row of secret integers for each owner. */
  private Tensor fromEachOwner(int length, Function<AmountSource, long[]> words) {
    return Tensor.stack(
        0,
        mpc.parties().stream()
            .map(
                party ->
                    Tensor.secret(
                        party,
                        Shape.of(length),
                        DType.INT,
                        () -> PlainTensor.ofLongs(words.apply(amountsOf(party)))))
            .toList());
  }

  private void cutAt(List<BigDecimal> bounds) {
    LocalWork.atEachOwner(
        mpc,
        party -> {
          List<Cut> found = amountsOf(party).cutAt(bounds);
          Map<BigDecimal, Cut> byBound = new TreeMap<>();
          for (int i = 0; i < bounds.size(); i++) {
            byBound.put(bounds.get(i), found.get(i));
          }
          cuts.put(amountsOf(party), byBound);
        });
  }

  private Cut cut(AmountSource amounts, BigDecimal bound) {
    return Objects.requireNonNull(Objects.requireNonNull(cuts.get(amounts)).get(bound));
  }

  private AmountSource amountsOf(Party party) {
    return Objects.requireNonNull(own.get(party.name()));
  }
}
