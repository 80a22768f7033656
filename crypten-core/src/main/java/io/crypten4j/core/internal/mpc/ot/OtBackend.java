package io.crypten4j.core.internal.mpc.ot;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.PartyKeys;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.Shuffle;
import io.crypten4j.core.internal.mpc.additive.AdditiveBackend;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.PairRounder;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.Counts;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of two parties who have no third member to help them. */
final class OtBackend extends AdditiveBackend {
  private final OtParty party;
  private final Prg own;

  OtBackend(Schedule schedule, RingKernel kernel, PartyKeys keys, BaseOt base) {
    super(schedule, kernel, keys);
    this.party = new OtParty(schedule, new CorrelatedOt(schedule, base));
    this.own = keys.own();
  }

  @Override
  public Share multiply(Operand a, Operand b) {
    return GilboaProducts.elementwise(party, a, b);
  }

  @Override
  public Share product(Bilinear product, Operand a, Operand b) {
    return GilboaProducts.bilinear(party, product, a, b);
  }

  @Override
  public Share truncate(Share x, int bits) {
    return Selections.round(party, AdditiveShare.of(x), PairRounder.truncation(bits));
  }

  @Override
  public Share scale(Share x, Factors factors) {
    return Selections.round(party, AdditiveShare.of(x), PairRounder.scaling(factors));
  }

  @Override
  public BitShare outOfRange(Share x) {
    return BitGates.outOfRange(party, AdditiveShare.of(x));
  }

  @Override
  public List<BitShare> lessThan(Share x, int width, long... thresholds) {
    return List.copyOf(
        BitGates.lessThan(party, AdditiveShare.of(x), 16 * Counts.ceilDiv(width, 16), thresholds));
  }

  @Override
  public BitShare and(List<BitShare> factors) {
    return BitGates.and(party, XorShare.of(factors));
  }

  @Override
  public List<Share> piecewise(List<BitShare> bits, @Nullable Share x, List<Pieces> tables) {
    return List.copyOf(
        Selections.piecewise(
            party, XorShare.of(bits), x == null ? null : AdditiveShare.of(x), tables));
  }

  @Override
  public Share series(Share x, long multiplier, Series series) {
    return SplitFunctions.series(party, AdditiveShare.of(x), multiplier, series);
  }

  @Override
  public Share exponential(Share x, ExpRange range) {
    return SplitFunctions.exponential(party, AdditiveShare.of(x), range);
  }

  /** Each party's share is an addend as it stands, and the other's share of that is zero. */
  @Override
  public List<BitShare> binaryAddends(Share x) {
    Cell share = AdditiveShare.of(x).share();
    XorShare own = XorShare.ofWords(share);
    XorShare zeros =
        XorShare.ofWords(schedule().compute(x.length(), () -> new long[share.length()], share));
    return party.isFirst() ? List.of(own, zeros) : List.of(zeros, own);
  }

  @Override
  public Share wordsToRing(BitShare words) {
    return Selections.wordsToArithmetic(party, XorShare.of(words));
  }

  @Override
  public Shuffle shuffle(int rows) {
    return new SwitchedPermutation(party, own, rows);
  }
}
