package io.crypten4j.core.internal.protocol.ot;

import io.crypten4j.comm.Link;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.ExpRange;
import io.crypten4j.core.internal.protocol.Factors;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.PairRounder;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Primitives;
import io.crypten4j.core.internal.protocol.Series;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.random.Prg;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The primitives at one of two parties who have no third member to help them. */
public final class TransferPrimitives implements Primitives {
  private final Pair pair;
  private final Prg own;

  /** Runs the base transfers with the other party, before the schedule has any work. */
  public TransferPrimitives(Schedule schedule, Link other, Prg own) {
    this.pair =
        new Pair(schedule, new Linear(schedule), new Transfers(schedule, BaseTransfers.run(other)));
    this.own = own;
  }

  @Override
  public Shared multiply(Operand a, Operand b) {
    return GilboaProducts.elementwise(pair, a, b);
  }

  @Override
  public Shared product(Bilinear product, Operand a, Operand b) {
    return GilboaProducts.bilinear(pair, product, a, b);
  }

  @Override
  public Shared truncate(Shared x, int bits) {
    return Selections.round(pair, x, PairRounder.truncation(bits));
  }

  @Override
  public Shared scale(Shared x, Factors factors) {
    return Selections.round(pair, x, PairRounder.scaling(factors));
  }

  @Override
  public Bits outOfRange(Shared x) {
    return BitGates.outOfRange(pair, x);
  }

  @Override
  public List<Bits> below(Shared x, int width, long... thresholds) {
    return BitGates.below(pair, x, width, thresholds);
  }

  @Override
  public Shared differenceOfReused(Shared a, Shared b) {
    return pair.shared(pair.linear().difference(a.share(), b.share()));
  }

  @Override
  public Bits and(List<Bits> factors) {
    return BitGates.and(pair, factors);
  }

  @Override
  public List<Shared> piecewise(List<Bits> bits, @Nullable Shared x, List<Pieces> tables) {
    return Selections.piecewise(pair, bits, x, tables);
  }

  @Override
  public Shared series(Shared x, long multiplier, Series series) {
    return SplitFunctions.series(pair, x, multiplier, series);
  }

  @Override
  public Shared exponential(Shared x, ExpRange range) {
    return SplitFunctions.exponential(pair, x, range);
  }

  /** Each party's share is an addend as it stands, and the other's share of that is zero. */
  @Override
  public List<Bits> binaryAddends(Shared x) {
    Cell share = x.share();
    return Stream.of(true, false)
        .map(
            ofFirst ->
                pair.schedule()
                    .compute(
                        x.length(),
                        () -> ofFirst == pair.isFirst() ? share.words() : new long[share.length()],
                        share))
        .map(Bits::ofWords)
        .toList();
  }

  @Override
  public Shared wordsToArithmetic(Bits words) {
    return Selections.wordsToArithmetic(pair, words);
  }

  @Override
  public Shuffle shuffle(int rows) {
    return new SwitchedPermutation(pair, own, rows);
  }
}
