package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Secret numbers as the sum of a high limb at the usual scale, which has the usual range, and a low
 * limb at a finer one, which holds what rounding took away. A low limb that is not active is
 * planned only if an operation asks for it, so ordinary tensors pay nothing for theirs.
 */
public final class Limbs {
  /** A low limb that has been added up or multiplied counts as at least so many last places. */
  private static final double LOOSE = 64;

  /** A low limb of more last places might wrap around. */
  private static final double MAX_SLACK = 0x1p37;

  /** From so many elements, one word for a choice is worth the round that splits it again. */
  private static final int LEAST_JOINED_CHOICE = 1 << 14;

  /** A comparison bears a low limb of up to this many of the high one's last places. */
  private static final int COMPARABLE = 32;

  /** An unplanned limb keeps its sources alive, so it is dropped after this many operations. */
  private static final int MAX_DEPTH = 8;

  /**
   * Larger tensors lose an unplanned limb in a choice, which would otherwise triple a model's heap.
   */
  private static final int MAX_LATENT_CHOICE = 1 << 16;

  /** A low limb, which holds no reference to its high one. */
  private static final class Low {
    private final int depth;
    private @Nullable Supplier<Fixed> plan;
    private @Nullable Fixed planned;

    Low(int depth, Supplier<Fixed> plan) {
      this.depth = depth;
      this.plan = plan;
    }

    Fixed get() {
      if (planned == null) {
        planned = Objects.requireNonNull(plan).get();
        plan = null;
      }
      return planned;
    }

    int depth() {
      return planned == null ? depth : 0;
    }
  }

  private final Fixed high;
  private final @Nullable Low low;
  private final Digits digits;

  /** The largest size of the low limb, in last places of the high one. */
  private final double slack;

  /** For a view, the dense tensor that it is a view of. */
  private final @Nullable Limbs source;

  private @Nullable Limbs carried;

  private Limbs(
      Fixed high, @Nullable Low low, Digits digits, double slack, @Nullable Limbs source) {
    this.high = high;
    this.low = low;
    this.digits = low == null ? Digits.NONE : digits;
    this.slack = low == null ? 0 : slack;
    this.source = source;
    if (low != null && digits.isActive()) {
      low.get();
    }
  }

  public static Limbs of(Fixed whole) {
    return new Limbs(whole, null, Digits.NONE, 0, null);
  }

  /**
   * The low limb is at most one last place of the high one, and raises no alarm when it is planned.
   */
  public static Limbs of(Fixed high, Supplier<Fixed> low, Digits digits) {
    return of(high, 1, low, digits, 1);
  }

  /** Like {@link #of(Fixed, Supplier, Digits)}, for a low limb of any size. */
  public static Limbs loose(Fixed high, Supplier<Fixed> low, Digits digits) {
    return of(high, 1, low, digits, LOOSE);
  }

  private static Limbs of(Fixed high, int depth, Supplier<Fixed> low, Digits digits, double slack) {
    // A program that chose its own scale gets exactly that.
    return digits == Digits.NONE || high.scale() != high.planner().fractionalBits()
        ? of(high)
        : new Limbs(high.dense(), new Low(depth, () -> low.get().dense()), digits, slack, null);
  }

  /** Rounds to a scale, and keeps the remainder. */
  public static Limbs split(Fixed fine, int scale, Digits digits) {
    Fixed high = fine.withScale(scale);
    int finest = Math.min(fine.scale(), fine.planner().finestBits());
    return scale >= fine.scale()
        ? of(high)
        : of(high, () -> fine.minus(high).withScale(finest), digits);
  }

  public Planner planner() {
    return high.planner();
  }

  public Shape shape() {
    return high.shape();
  }

  public Digits digits() {
    return digits;
  }

  public Fixed high() {
    return high;
  }

  public boolean hasLow() {
    return low != null;
  }

  /** Whether a result that is computed from this still has its low limb. */
  public boolean passesLowOn() {
    return usableLow() != null;
  }

  public Fixed low() {
    return Objects.requireNonNull(low).get();
  }

  /** The numbers in one word each, for an operation that has no use for more digits. */
  public Fixed rounded() {
    return digits.isActive() ? carried().high : high;
  }

  /** The numbers at another scale, in one word each. */
  public Fixed rounded(int scale) {
    return digits.isActive() && scale > high.scale()
        ? high.plus(low().withScale(scale))
        : rounded().withScale(scale);
  }

  /** The numbers at the low limb's scale, where large ones wrap around. */
  public Fixed fine() {
    return high.plus(low());
  }

  /** With a low limb that an ordinary operation would use, or none. */
  public Limbs active() {
    return digits.isActive() ? this : of(high);
  }

  /** With a low limb that a function which magnifies small errors would use, or none. */
  public Limbs sensitive() {
    return digits == Digits.IDLE && shape().numel() > Planner.FEW_ELEMENTS ? of(high) : activated();
  }

  /** With whatever low limb it has, for every operation to use. */
  public Limbs activated() {
    return with(digits.atLeast(Digits.ACTIVE));
  }

  /** The same limbs, for other operations to use. */
  public Limbs with(Digits other) {
    if (low == null || other == digits) {
      return this;
    }
    Limbs same = digits.isActive() && !other.isActive() ? carried() : this;
    return other == Digits.NONE
        ? of(same.high)
        : new Limbs(same.high, same.low, other, same.slack, same.source);
  }

  /** Another high limb of the same shape, over the same low one. */
  public Limbs withHigh(Fixed other) {
    Low part = low;
    return part == null ? of(other) : of(other, part.depth(), part::get, digits, slack);
  }

  /** For numbers without a low limb: the same, in the same layout, with one of zeros. */
  public Limbs withZeros(Digits other) {
    Planner planner = planner();
    Shape vector = Shape.of(high.storedLength());
    Supplier<Fixed> zeros =
        () -> Fixed.constant(planner, vector, planner.finestBits(), () -> new long[vector.numel()]);
    return of(high.view(Layout.dense(vector)), zeros, other).view(high.layout());
  }

  /** The same numbers with a low limb of at most one last place. */
  public Limbs carried() {
    if (slack <= 1) {
      return this;
    }
    if (carried == null) {
      carried =
          source != null ? source.carried().view(high.layout()).with(digits) : carriedAfresh();
    }
    return carried;
  }

  /** Carried if the low limb could not grow so many times. */
  public Limbs carriedFor(double growth) {
    return slack * growth > MAX_SLACK ? carried() : this;
  }

  /**
   * Like {@link #carried}, and where the limbs part depends on nothing but their sum and chance.
   */
  public Limbs carriedAfresh() {
    Fixed rest = low();
    Fixed carry = rest.withScale(high.scale());
    return of(high.plus(carry), () -> rest.minus(carry), digits);
  }

  /** Another view of all the same words. */
  public Limbs view(Layout layout) {
    Limbs dense = source == null ? this : source;
    Low whole = dense.low;
    return whole == null
        ? of(high.view(layout))
        : new Limbs(
            high.view(layout),
            new Low(whole.depth(), () -> whole.get().view(layout)),
            digits,
            slack,
            dense);
  }

  public Limbs expand(Shape target) {
    return target.equals(shape()) ? this : view(high.layout().expand(target));
  }

  /** Applies a linear map that moves, negates or drops elements, and adds none up. */
  public Limbs moved(UnaryOperator<Fixed> map) {
    return withSlack(map, slack);
  }

  /** Applies a linear map that makes no element more than so many times the largest. */
  public Limbs mapped(UnaryOperator<Fixed> map, double growth) {
    Limbs x = withRoom(growth);
    return x.withSlack(map, Math.max(LOOSE, x.slack * growth));
  }

  /** The same numbers, with a low limb that can grow so many times. */
  private Limbs withRoom(double growth) {
    if (slack * growth <= MAX_SLACK) {
      return this;
    }
    if (!digits.isActive()) {
      return of(high);
    }
    Limbs x = carried();
    int scale = x.low().scale() - Math.max(0, Math.getExponent(growth / MAX_SLACK) + 1);
    return of(x.high, () -> x.low().withScale(Math.max(high.scale() + 1, scale)), digits);
  }

  private Limbs withSlack(UnaryOperator<Fixed> map, double newSlack) {
    Low part = usableLow();
    Fixed top = map.apply(high);
    return part == null
        ? of(top)
        : of(top, part.depth() + 1, () -> map.apply(part.get()), digits, newSlack);
  }

  private @Nullable Low usableLow() {
    return low == null || low.depth() >= MAX_DEPTH ? null : low;
  }

  /** Applies a linear map of several tensors, which gets zeros for a missing low limb. */
  public static Limbs joined(
      List<Limbs> given, Digits digits, boolean adds, Function<List<Fixed>, Fixed> map) {
    List<Limbs> parts =
        given.stream()
            .map(
                part ->
                    part.digits.isActive() && !digits.isActive()
                        ? part.carried()
                        : part.withRoom(given.size()))
            .toList();
    Fixed top = map.apply(parts.stream().map(Limbs::high).toList());
    Planner planner = top.planner();
    List<Low> lows = new ArrayList<>();
    double slack = 0;
    int depth = 0;
    for (Limbs part : parts) {
      Low usable = part.usableLow();
      Layout everywhere = Layout.dense(Shape.of()).expand(part.shape());
      lows.add(
          usable != null
              ? usable
              : new Low(0, () -> Fixed.known(planner, new long[1], everywhere, 0)));
      slack = adds ? slack + part.slack : Math.max(slack, part.slack);
      depth = usable == null ? depth : Math.max(depth, usable.depth() + 1);
    }
    Supplier<Fixed> low =
        () -> {
          List<Fixed> planned = lows.stream().map(Low::get).toList();
          int scale = planned.stream().mapToInt(Fixed::scale).max().orElseThrow();
          return map.apply(
              planned.stream().map(part -> adds ? part : part.withScale(scale)).toList());
        };
    return depth == 0 ? of(top) : of(top, depth, low, digits, slack);
  }

  public Limbs plus(Limbs other, Digits result) {
    return joined(List.of(this, other), result, true, both -> both.get(0).plus(both.get(1)));
  }

  public Limbs minus(Limbs other, Digits result) {
    return joined(List.of(this, other), result, true, both -> both.get(0).minus(both.get(1)));
  }

  public Limbs plus(Limbs other) {
    return plus(other, digits.atLeast(other.digits));
  }

  public Limbs minus(Limbs other) {
    return minus(other, digits.atLeast(other.digits));
  }

  /** This where the bit is set, and exactly zero elsewhere. */
  public Limbs keptWhere(BitShare keep) {
    return (shape().numel() > MAX_LATENT_CHOICE ? active() : this)
        .selected(limb -> limb.keptWhere(keep));
  }

  /**
   * Like {@link #moved}, for a map that takes secret choices. Many numbers that are as a product
   * left them pass it in the one word that the product had.
   */
  public Limbs selected(UnaryOperator<Fixed> map) {
    boolean oneWord =
        digits.isActive()
            && slack <= 1
            && shape().numel() >= LEAST_JOINED_CHOICE
            && high.bound().unlessOverflowed() <= 1L << (62 - (low().scale() - high.scale()))
            && high.bound().isKnown();
    return oneWord ? split(map.apply(fine()), high.scale(), digits) : moved(map);
  }

  public Limbs negatedWhere(BitShare negate) {
    return moved(limb -> limb.negatedWhere(negate));
  }

  /** For each gap of 0 or 1, where the number is below that many of its finest places. */
  public List<BitShare> lessThan(long... gaps) {
    if (!digits.isActive()) {
      return high.signs(gaps);
    }
    Limbs x = slack <= COMPARABLE ? this : carried();
    Backend backend = planner().backend();
    List<BitShare> coarse = x.high.lessThan(-2 * COMPARABLE, 2 * COMPARABLE);
    BitShare near = backend.xor(coarse.get(0), coarse.get(1));
    int bits = x.low().scale() - high.scale() + Fixed.ceilLog2(4 * COMPARABLE);
    return x.fine().lessThanWithin(bits, gaps).stream()
        .map(fine -> backend.xor(coarse.get(0), planner().backend().and(List.of(near, fine))))
        .toList();
  }

  /**
   * This times public reals.
   *
   * @param coarse gives the high limb's product. It may be a few places off if the result is
   *     active, since the low limb makes up for it
   * @param times rounds a limb's product to a scale
   * @param growth the largest factor's size
   */
  public Limbs scaled(
      UnaryOperator<Fixed> coarse,
      BiFunction<Fixed, Integer, Fixed> times,
      double growth,
      Digits result) {
    Limbs x = digits.isActive() ? carriedFor(growth) : this;
    Fixed top = x.high;
    Fixed product = coarse.apply(top);
    double grown = Math.max(LOOSE, x.slack * growth);
    Low part = grown > MAX_SLACK && !digits.isActive() ? null : x.usableLow();
    int scale = Math.min(2 * product.scale(), planner().finestBits());
    Supplier<Fixed> rest =
        () -> {
          Fixed sum = times.apply(top, scale).minus(product);
          return part == null ? sum : sum.plus(times.apply(part.get(), scale));
        };
    return of(
        product, part == null ? 1 : part.depth() + 1, rest, result, part == null ? LOOSE : grown);
  }
}
