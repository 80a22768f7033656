package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The count, mean, standard deviation, minimum, median and maximum of several owners' amounts.
 *
 * <p>Each owner sorts and sums its own column, so the traffic does not grow with the rows. The
 * arithmetic is exact, and each result is then rounded to twelve significant digits. All parties
 * learn those six numbers, and only comparisons that follow from them.
 */
public final class JointStatistics {
  /** 240 bits hold the sum of 10^13 amounts in the units of {@link Amounts}. */
  private static final int LIMBS = 10;

  private final Session mpc;
  private final Map<String, Amounts> own = new HashMap<>();

  private JointStatistics(Session mpc) {
    this.mpc = mpc;
  }

  /**
   * Computes the statistics, at every party at once, and discloses them to all.
   *
   * @param tables gives a party's table, and is called at that party only. It may have {@linkplain
   *     Table#readPossiblyEmpty no rows}
   * @param column this party's name for the amounts. Each is 0, or from 1e-30 to 1e9 in size
   * @param notes is told what was skipped in this party's table, such as missing cells
   * @throws DataException at all parties if they hold fewer than two amounts in all, or amounts
   *     with different currency signs. For a bad table, at its owner only: the others learn just
   *     who failed
   */
  public static Statistics reveal(
      Session mpc, Function<Party, Table> tables, String column, Consumer<String> notes) {
    JointStatistics joint = new JointStatistics(mpc);
    for (Party party : mpc.parties()) {
      if (party.isSelf()) {
        Exchange.locally(
            mpc,
            () -> joint.own.put(party.name(), Amounts.read(tables.apply(party), column, notes)));
      }
    }
    Units.requireSame(mpc, List.of(column), (party, name) -> joint.amountsOf(party).unit());
    return joint.revealAll(joint.revealCount());
  }

  private long revealCount() {
    Tensor count = fromEachOwner(1, amounts -> new long[] {amounts.count()}).sum(0);
    if (count.lt(Tensor.ofLongs(2)).reveal().toBooleans()[0]) {
      throw new DataException(
          "the owners hold fewer than two amounts in all; a standard deviation needs two");
    }
    return count.reveal().toLongs()[0];
  }

  private Statistics revealAll(long count) {
    Tensor sum = Limbs.carried(wideFromEachOwner(LIMBS, Amounts::sum).sum(0));
    Tensor squares = wideFromEachOwner(2 * LIMBS, Amounts::sumOfSquares).sum(0);
    // The variance, times count * (count - 1).
    Tensor spread = Limbs.carried(squares.mul(Tensor.ofLongs(count)).sub(Limbs.square(sum)));
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal pairs = n.multiply(n.subtract(BigDecimal.ONE));
    double[] found =
        revealByBisection(
            List.of(
                bound -> Limbs.atLeast(sum, Amounts.units(bound.multiply(n))),
                bound ->
                    Limbs.atLeast(
                        spread, Amounts.squareUnits(bound.multiply(bound.abs()).multiply(pairs))),
                bound -> countBelow(bound).lt(Tensor.ofLongs(1)),
                bound -> medianAtLeast(bound, count),
                bound -> countBelow(bound).lt(Tensor.ofLongs(count))));
    Cost cost = mpc.cost();
    return new Statistics(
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
  private static double[] revealByBisection(List<Function<BigDecimal, Tensor>> tests) {
    List<Bisection> searches = Stream.generate(Bisection::new).limit(tests.size()).toList();
    for (int step = 0; step < Bisection.STEPS; step++) {
      Tensor[] bits = new Tensor[tests.size()];
      for (int i = 0; i < bits.length; i++) {
        bits[i] = tests.get(i).apply(searches.get(i).bound());
      }
      boolean[] answers = Tensor.cat(0, bits).reveal().toBooleans();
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
    Tensor below = wideFromEachOwner(LIMBS, amounts -> amounts.gapBelow(bound));
    Tensor above = wideFromEachOwner(LIMBS, amounts -> amounts.gapAbove(bound));
    Tensor wins = Limbs.atLeast(above.unsqueeze(0), below.unsqueeze(1)).to(DType.INT).sum(1);
    Tensor nearest = wins.ge(Tensor.ofLongs(mpc.parties().size())).to(DType.INT).sum(0);
    Tensor nearestIsBelow = nearest.gt(Tensor.ofLongs(0)).to(DType.INT);
    return countBelow(bound).mul(2L).sub(nearestIsBelow).lt(Tensor.ofLongs(count));
  }

  private Tensor countBelow(BigDecimal bound) {
    return fromEachOwner(1, amounts -> new long[] {amounts.countBelow(bound)}).sum(0);
  }

  private Tensor wideFromEachOwner(int limbs, Function<Amounts, BigInteger> value) {
    return fromEachOwner(limbs, amounts -> Limbs.of(value.apply(amounts), limbs));
  }

  /** A row of secret integers for each owner. */
  private Tensor fromEachOwner(int length, Function<Amounts, long[]> words) {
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

  private Amounts amountsOf(Party party) {
    return Objects.requireNonNull(own.get(party.name()));
  }
}
