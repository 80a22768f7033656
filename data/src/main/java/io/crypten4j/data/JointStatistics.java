package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.data.AmountSource.Cut;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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
  private final Map<String, AmountSource> own = new HashMap<>();

  /** Where the bounds of the current step cut each own column. */
  private final IdentityHashMap<AmountSource, Map<BigDecimal, Cut>> cuts = new IdentityHashMap<>();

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
    Map<String, Amounts> read = new HashMap<>();
    Exchange.atEachOwner(
        mpc, party -> read.put(party.name(), Amounts.read(tables.apply(party), column, notes)));
    Function<Party, Amounts> amounts = party -> Objects.requireNonNull(read.get(party.name()));
    Units.requireSame(mpc, List.of(column), (party, name) -> amounts.apply(party).unit());
    return reveal(mpc, amounts::apply);
  }

  /**
   * Like {@link #reveal(Session, Function, String, Consumer)}, for amounts that are in no table.
   *
   * @param sources gives a party's amounts, and is called at that party only
   */
  public static Statistics reveal(Session mpc, Function<Party, AmountSource> sources) {
    JointStatistics joint = new JointStatistics(mpc);
    Exchange.atEachOwner(mpc, party -> joint.own.put(party.name(), sources.apply(party)));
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
    Tensor sum =
        Limbs.carried(wideFromEachOwner(LIMBS, amounts -> Amounts.units(amounts.sum())).sum(0));
    Tensor squares =
        wideFromEachOwner(2 * LIMBS, amounts -> Amounts.squareUnits(amounts.sumOfSquares())).sum(0);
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
  private double[] revealByBisection(List<Function<BigDecimal, Tensor>> tests) {
    List<Bisection> searches = Stream.generate(Bisection::new).limit(tests.size()).toList();
    for (int step = 0; step < Bisection.STEPS; step++) {
      cutAt(searches.stream().map(Bisection::bound).distinct().toList());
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
    Tensor below =
        wideFromEachOwner(LIMBS, amounts -> Amounts.gapBelow(cut(amounts, bound), bound));
    Tensor above =
        wideFromEachOwner(LIMBS, amounts -> Amounts.gapAbove(cut(amounts, bound), bound));
    Tensor wins = Limbs.atLeast(above.unsqueeze(0), below.unsqueeze(1)).to(DType.INT).sum(1);
    Tensor nearest = wins.ge(Tensor.ofLongs(mpc.parties().size())).to(DType.INT).sum(0);
    Tensor nearestIsBelow = nearest.gt(Tensor.ofLongs(0)).to(DType.INT);
    return countBelow(bound).mul(2L).sub(nearestIsBelow).lt(Tensor.ofLongs(count));
  }

  private Tensor countBelow(BigDecimal bound) {
    return fromEachOwner(1, amounts -> new long[] {cut(amounts, bound).countBelow()}).sum(0);
  }

  private Tensor wideFromEachOwner(int limbs, Function<AmountSource, BigInteger> value) {
    return fromEachOwner(limbs, amounts -> Limbs.of(value.apply(amounts), limbs));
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
    Exchange.atEachOwner(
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
