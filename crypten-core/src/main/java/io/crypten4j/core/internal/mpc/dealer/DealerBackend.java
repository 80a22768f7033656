package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.PartyKeys;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.Shuffle;
import io.crypten4j.core.internal.mpc.additive.AdditiveBackend;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.additive.XorShare;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.spi.words.layout.Bilinear;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One party's side of the semi-honest protocols with a dealer. */
class DealerBackend extends AdditiveBackend {
  private final OnlinePhase online;

  DealerBackend(OnlinePhase online, PartyKeys keys) {
    super(online.schedule(), online.kernel(), keys);
    this.online = online;
  }

  @Override
  public Share multiply(Operand a, Operand b) {
    return BeaverProducts.elementwise(online, a, b);
  }

  @Override
  public Share product(Bilinear product, Operand a, Operand b) {
    return BeaverProducts.bilinear(online, LocalProduct.of(online, product, a, b));
  }

  @Override
  public List<Share> limbProducts(
      Bilinear product, List<Operand> high, List<Operand> low, int droppedBits) {
    return LimbProducts.pay(droppedBits)
        ? LimbProducts.plan(
            online,
            LocalProduct.of(online, product, high.get(0), high.get(1)),
            LocalProduct.of(online, product, low.get(0), low.get(1)),
            droppedBits)
        : super.limbProducts(product, high, low, droppedBits);
  }

  @Override
  public Share truncate(Share given, int bits) {
    AdditiveShare x = AdditiveShare.of(given);
    return isPair()
        ? PairRounding.truncate(online, reshared(x), bits)
        : MaskedRounding.truncate(online, x, bits);
  }

  @Override
  public Share scale(Share given, Factors factors) {
    AdditiveShare x = AdditiveShare.of(given);
    return isPair()
        ? PairRounding.scale(online, reshared(x), factors)
        : MaskedRounding.scale(online, x, factors);
  }

  @Override
  public BitShare outOfRange(Share given) {
    AdditiveShare x = AdditiveShare.of(given);
    if (!isPair()) {
      return TopBits.ofOpened(online, x);
    }
    Cell planes = x.topBits();
    return TopBits.ofPair(online, planes != null ? planes : reshared(x).planes(), x.length());
  }

  private Resharing reshared(AdditiveShare x) {
    Resharing fresh = Resharing.of(online, x);
    x.rememberTopBits(fresh.planes());
    return fresh;
  }

  private boolean isPair() {
    return schedule().parties() == 2;
  }

  @Override
  public List<BitShare> lessThan(Share x, int width, long... thresholds) {
    return roughlyLessThan(x, 0, width, thresholds);
  }

  @Override
  public List<BitShare> roughlyLessThan(Share x, int ignored, int width, long... thresholds) {
    return List.copyOf(
        Comparison.lessThan(
            online, AdditiveShare.of(x), ComparedBits.covering(ignored, width), thresholds));
  }

  @Override
  public Share differenceOfReused(Share a, Share b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    AdditiveShare difference =
        AdditiveShare.deferred(
            schedule(),
            a.length(),
            () -> difference(AdditiveShare.of(a).share(), AdditiveShare.of(b).share()));
    if (left.mask() instanceof Mask.Fresh && right.mask() instanceof Mask.Fresh) {
      Mask mask = new Mask.Difference(left.streamId(), right.streamId());
      difference.remember(new Masked(difference(left.opened(), right.opened()), mask));
    }
    return difference;
  }

  @Override
  public Share join(LinearMap.Concat concat, List<Operand> pieces) {
    Share joined = super.join(concat, pieces);
    if (JoinedOpenings.pay(concat, pieces)) {
      AdditiveShare.of(joined).openBy(() -> JoinedOpenings.plan(online, concat, pieces));
    }
    return joined;
  }

  @Override
  public void maskAhead(Share x) {
    online.masked(AdditiveShare.of(x));
  }

  private Cell difference(Cell a, Cell b) {
    return AdditiveShare.of(
            apply(new LinearMap.Combination(1, -1), online.shared(a), online.shared(b)))
        .share();
  }

  @Override
  public BitShare and(List<BitShare> factors) {
    return Conjunction.and(online, XorShare.of(factors));
  }

  @Override
  public List<Share> piecewise(List<BitShare> bits, @Nullable Share x, List<Pieces> tables) {
    return List.copyOf(
        Piecewise.plan(online, XorShare.of(bits), x == null ? null : AdditiveShare.of(x), tables));
  }

  @Override
  public Share series(Share x, long multiplier, Series series) {
    return FourierSeries.plan(online, AdditiveShare.of(x), multiplier, series);
  }

  @Override
  public Share shortSeries(Share x, long multiplier, Series series, int scale, int accurateBits) {
    return PackedSeries.keeping(accurateBits, scale)
        .<Share>map(packed -> packed.plan(online, AdditiveShare.of(x), multiplier, series, scale))
        .orElseGet(() -> super.shortSeries(x, multiplier, series, scale, accurateBits));
  }

  @Override
  public Share exponential(Share x, ExpRange range) {
    return isPair() && range.inputScale() <= ExpRotation.MAX_INPUT_SCALE
        ? ExpRotation.plan(online, AdditiveShare.of(x), range)
        : ExpTable.plan(online, AdditiveShare.of(x), range);
  }

  @Override
  public List<BitShare> binaryAddends(Share x) {
    return List.copyOf(Conversion.binaryAddends(online, AdditiveShare.of(x)));
  }

  @Override
  public Share wordsToRing(BitShare words) {
    return Conversion.toArithmetic(online, XorShare.of(words));
  }

  @Override
  public Shuffle shuffle(int rows) {
    return new HiddenPermutation(online, rows);
  }
}
