package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Factors;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A secret tensor of ring elements that stand for {@code element / 2^scale}. Nothing here rescales
 * unasked: whoever multiplies must keep the raw values below 2^62 and truncate when due.
 */
public final class Fixed {
  /** How far below a threshold a rough comparison may be wrong. */
  public static final double ROUGHNESS = 0x1p-4;

  private final Planner planner;
  private final Share base;
  private final Layout layout;
  private final int scale;
  private final Bound bound;
  private @Nullable Share flat;
  private @Nullable BitShare bits;
  private long @Nullable [] known;

  private Fixed(Planner planner, Share base, Layout layout, int scale) {
    this(planner, base, layout, scale, Bound.NONE);
  }

  private Fixed(Planner planner, Share base, Layout layout, int scale, Bound bound) {
    this.bound = bound;
    this.planner = planner;
    this.base = base;
    this.layout = layout;
    this.scale = scale;
  }

  public static Fixed of(Planner planner, Share words, Shape shape, int scale) {
    return new Fixed(planner, words, Layout.dense(shape), scale);
  }

  /** Public raw values, which every party must give alike. */
  public static Fixed constant(Planner planner, Shape shape, int scale, Supplier<long[]> words) {
    return of(planner, planner.backend().constant(shape.numel(), words), shape, scale);
  }

  /** Public raw values in a layout, which a product can use without communication. */
  public static Fixed known(Planner planner, long[] storage, Layout layout, int scale) {
    Fixed fixed =
        new Fixed(
            planner, planner.backend().constant(storage.length, () -> storage), layout, scale);
    fixed.known = storage;
    return fixed;
  }

  /** The storage of public raw values, and null for secret ones. */
  public long @Nullable [] known() {
    return known;
  }

  public static Fixed ofBits(Planner planner, BitShare bits, Shape shape) {
    return of(planner, planner.backend().toRing(bits), shape, 0);
  }

  public Planner planner() {
    return planner;
  }

  public Shape shape() {
    return layout.shape();
  }

  public Layout layout() {
    return layout;
  }

  public int scale() {
    return scale;
  }

  public Bound bound() {
    return bound;
  }

  /** The same numbers, for a caller who has proved this of them. */
  public Fixed within(Bound proved) {
    Fixed same = new Fixed(planner, base, layout, scale, proved);
    same.known = known;
    return same;
  }

  private static Bound largest(List<Fixed> parts) {
    return parts.stream().map(Fixed::bound).reduce(Bound.of(0), Bound::or);
  }

  public Operand operand() {
    return new Operand(base, layout);
  }

  /** Another view of all the same words. */
  public Fixed view(Layout other) {
    Fixed view = new Fixed(planner, base, other, scale, bound);
    view.known = known;
    return view;
  }

  public Fixed expand(Shape target) {
    return target.equals(shape()) ? this : view(layout.expand(target));
  }

  /** The elements as a vector, in row-major order. */
  public Share flat() {
    if (flat == null) {
      flat =
          layout.isWhole(base.length())
              ? base
              : planner.backend().apply(new LinearMap.Copy(), List.of(operand()));
    }
    return flat;
  }

  /** The elements as bits. Each must be 0 or 1. */
  public BitShare bits() {
    if (bits == null) {
      BitShare packed = base.bits();
      Backend backend = planner.backend();
      long[] storage = known;
      Layout view = layout;
      if (storage != null) {
        bits = backend.constantBits(view.numel(), () -> PackedBits.pack(view.read(storage)));
      } else if (packed == null) {
        bits = backend.lowBits(operand());
      } else {
        bits = view.isWhole(base.length()) ? packed : backend.apply(new BitMap.View(view), packed);
      }
    }
    return bits;
  }

  /** Other words in this shape. */
  public Fixed with(Share words, int newScale) {
    return of(planner, words, shape(), newScale);
  }

  /** Applies a linear map to the elements in row-major order. */
  public Fixed map(Shape target, LinearMap map) {
    return map(target, map, List.of(this));
  }

  /** The same for a map of several tensors, whose result has the scale of the first. */
  public static Fixed map(Shape target, LinearMap map, List<Fixed> operands) {
    Fixed first = operands.get(0);
    Share words =
        first.planner.backend().apply(map, operands.stream().map(Fixed::operand).toList());
    boolean moves = map instanceof LinearMap.Rearrangement moved && !moved.adds();
    return of(first.planner, words, target, first.scale)
        .within(moves ? largest(operands) : Bound.NONE);
  }

  /** Joins tensors, or with views parts of them, and keeps their openings if the protocol can. */
  public static Fixed join(Shape target, int blocks, List<Fixed> pieces) {
    Fixed first = pieces.get(0);
    LinearMap.Concat concat = new LinearMap.Concat(blocks, target.numel());
    return of(
            first.planner,
            first.planner.backend().join(concat, pieces.stream().map(Fixed::operand).toList()),
            target,
            first.scale)
        .within(largest(pieces));
  }

  /** The same raw values read with another scale, which multiplies by a power of two for free. */
  public Fixed relabelled(int newScale) {
    return new Fixed(planner, base, layout, newScale, bound);
  }

  /** The same numbers with another scale. Fewer bits cost a round. */
  public Fixed withScale(int newScale) {
    if (newScale >= scale) {
      return newScale == scale
          ? this
          : affine(power(newScale - scale), 0)
              .relabelled(newScale)
              .within(bound.shiftedLeft(newScale - scale));
    }
    int dropped = Math.min(62, scale - newScale);
    return new Fixed(
        planner,
        planner.backend().truncate(base, dropped),
        layout,
        newScale,
        bound.truncated(dropped));
  }

  /** Each raw value times a factor, plus an offset. */
  public Fixed affine(long factor, long offset) {
    return new Fixed(
        planner,
        planner.backend().apply(new LinearMap.Affine(factor, offset), base),
        layout,
        scale);
  }

  public Fixed plus(Fixed other) {
    return combine(other, 1);
  }

  public Fixed minus(Fixed other) {
    return combine(other, -1);
  }

  private Fixed combine(Fixed other, long sign) {
    Shape shape = Shapes.broadcast("add", shape(), other.shape());
    int common = Math.max(scale, other.scale);
    LinearMap sum =
        new LinearMap.Combination(power(common - scale), sign * power(common - other.scale));
    return of(
            planner,
            planner
                .backend()
                .apply(sum, List.of(expand(shape).operand(), other.expand(shape).operand())),
            shape,
            common)
        .within(
            bound.shiftedLeft(common - scale).plus(other.bound.shiftedLeft(common - other.scale)));
  }

  /** The exact product, whose scale is the sum of the two. */
  public Fixed times(Fixed other) {
    Shape shape = Shapes.broadcast("mul", shape(), other.shape());
    Share product =
        planner.backend().multiply(expand(shape).operand(), other.expand(shape).operand());
    return of(planner, product, shape, scale + other.scale);
  }

  /** The exact product with {@link #known} values, which takes no communication. */
  public Fixed timesKnown(Fixed factor) {
    long[] storage = Objects.requireNonNull(factor.known);
    Shape shape = Shapes.broadcast("mul", shape(), factor.shape());
    Fixed x = expand(shape).relabelled(scale + factor.scale);
    if (storage.length == 1) {
      return x.affine(storage[0], 0);
    }
    return x.map(shape, new LinearMap.Scaling(storage, factor.layout.expand(shape)));
  }

  /** This times a public real, rounded once, at a scale where the raw result is in range. */
  public Fixed times(double factor, int newScale) {
    return times(
        Factors.of(Math.scalb(factor, newScale - scale)).reaching(planner.rawBits()), newScale);
  }

  /** Each raw value times a single factor, rounded once, and read with the new scale. */
  public Fixed times(Factors factor, int newScale) {
    return new Fixed(planner, planner.backend().scale(base, factor), layout, newScale);
  }

  /** The sum over ascending dimensions, which stay with size 1. */
  public Fixed sum(int... dims) {
    Shape target = Shapes.collapsed(shape(), dims);
    Layout places = Layout.dense(target).expand(shape());
    return map(target, new LinearMap.Scatter(places, target.numel()));
  }

  /** For each raw threshold, where the raw value is below it. */
  public List<BitShare> lessThan(long... thresholds) {
    return planner.backend().lessThan(flat(), bound.comparedWidth(0), bound.clamped(thresholds, 0));
  }

  /**
   * For each gap of 0 or 1, where the raw value is below it. It takes a bit less than any threshold
   * would.
   */
  public List<BitShare> signs(long... gaps) {
    return planner.backend().lessThan(flat(), bound.width(0), gaps);
  }

  /**
   * Like {@link #lessThan}, and cheaper, but it may miss a number that is up to {@link #ROUGHNESS}
   * below a threshold.
   */
  public List<BitShare> roughlyLessThan(long... thresholds) {
    int ignored = Math.max(0, scale + Math.getExponent(ROUGHNESS));
    return planner
        .backend()
        .roughlyLessThan(
            flat(),
            ignored,
            bound.comparedWidth(1L << ignored),
            bound.clamped(thresholds, 1L << ignored));
  }

  /**
   * Like {@link #lessThan}, and cheaper where the raw differences are known to be below
   * 2^magnitudeBits.
   */
  public List<BitShare> lessThanWithin(int magnitudeBits, long... thresholds) {
    return planner.backend().lessThan(flat(), Math.min(Long.SIZE, magnitudeBits + 1), thresholds);
  }

  /** Where the raw value is not from {@code -bound} up to the bound. */
  public BitShare outside(long bound) {
    List<BitShare> below = lessThan(-bound, bound);
    return planner.backend().not(planner.backend().xor(below.get(0), below.get(1)));
  }

  /**
   * Where the raw value is from one bound up to, not including, another, whatever the words are.
   */
  public BitShare between(long low, long high) {
    return inside(lessThan(low, high));
  }

  /** Far outside, either sign may be wrong by wrapping around. Together they are right. */
  private BitShare inside(List<BitShare> below) {
    Backend backend = planner.backend();
    return backend.and(List.of(backend.not(below.get(0)), below.get(1)));
  }

  /** Forced between two raw bounds of at most 2^61 in size, whatever the words are. */
  public Fixed clamped(long low, long high) {
    List<BitShare> below = lessThan(low, high + 1);
    Pieces pieces = new Pieces(new long[] {0, 1}, new long[] {low - high, -high});
    Share rest =
        planner
            .backend()
            .piecewise(List.of(below.get(0), inside(below)), flat(), List.of(pieces))
            .get(0);
    return with(rest, scale).affine(1, high);
  }

  /** Where the raw value is larger in size than the bound's, which broadcasts. */
  public BitShare exceeds(Fixed bound) {
    Fixed raw = bound.relabelled(scale);
    return planner
        .backend()
        .xor(raw.minus(this).lessThan(0).get(0), raw.plus(this).lessThan(0).get(0));
  }

  /** The same numbers, with their words in row-major order. */
  public Fixed dense() {
    return layout.isWhole(base.length()) ? this : with(flat(), scale).within(bound);
  }

  /** This where the bit is set, and exactly zero elsewhere. */
  public Fixed keptWhere(BitShare keep) {
    return with(
            planner.backend().piecewise(List.of(keep), flat(), List.of(Pieces.slopes(1))).get(0),
            scale)
        .within(bound);
  }

  /** This, negated where the bit is set. */
  public Fixed negatedWhere(BitShare negate) {
    return minus(keptWhere(negate).affine(2, 0)).within(bound);
  }

  /** The raw values, which only a simulation has. They must not be written to. */
  public long[] peek() {
    return layout.read(known != null ? known : planner.backend().peek(base));
  }

  /** The length of the vector of which this is a view. */
  public int storedLength() {
    return base.length();
  }

  /** A real as a raw value at this scale. */
  public long raw(double value) {
    return Math.round(Math.scalb(value, scale));
  }

  /** {@code 2^exponent} in the ring, and zero if that is a fraction. */
  public static long power(int exponent) {
    return exponent < 0 || exponent >= Long.SIZE ? 0 : 1L << exponent;
  }

  public static int ceilLog2(long value) {
    return value <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(value - 1);
  }
}
