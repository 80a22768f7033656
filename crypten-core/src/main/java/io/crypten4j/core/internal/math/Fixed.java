package io.crypten4j.core.internal.math;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Factors;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A secret tensor of ring elements that stand for {@code element / 2^scale}. Nothing here rescales
 * unasked: whoever multiplies must keep the raw values below 2^62 and truncate when due.
 */
public final class Fixed {
  private final Machine machine;
  private final Shared base;
  private final Layout layout;
  private final int scale;
  private @Nullable Shared flat;
  private @Nullable Bits bits;
  private long @Nullable [] known;

  private Fixed(Machine machine, Shared base, Layout layout, int scale) {
    this.machine = machine;
    this.base = base;
    this.layout = layout;
    this.scale = scale;
  }

  public static Fixed of(Machine machine, Shared words, Shape shape, int scale) {
    return new Fixed(machine, words, Layout.dense(shape), scale);
  }

  /** Public raw values, which every party must give alike. */
  public static Fixed constant(Machine machine, Shape shape, int scale, Supplier<long[]> words) {
    return of(
        machine,
        Shared.of(machine.schedule(), machine.linear().constant(shape.numel(), words)),
        shape,
        scale);
  }

  /** Public raw values in a layout, which a product can use without communication. */
  public static Fixed known(Machine machine, long[] storage, Layout layout, int scale) {
    Supplier<Cell> share = () -> machine.linear().constant(storage.length, () -> storage);
    Fixed fixed =
        new Fixed(
            machine, Shared.deferred(machine.schedule(), storage.length, share), layout, scale);
    fixed.known = storage;
    return fixed;
  }

  /** The storage of public raw values, and null for secret ones. */
  public long @Nullable [] known() {
    return known;
  }

  public static Fixed ofBits(Machine machine, Bits bits, Shape shape) {
    return of(machine, Shared.ofBits(machine.schedule(), bits, machine.primitives()), shape, 0);
  }

  public Machine machine() {
    return machine;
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

  public Operand operand() {
    return new Operand(base, layout);
  }

  /** Another view of all the same words. */
  public Fixed view(Layout other) {
    Fixed view = new Fixed(machine, base, other, scale);
    view.known = known;
    return view;
  }

  public Fixed expand(Shape target) {
    return target.equals(shape()) ? this : view(layout.expand(target));
  }

  /** The elements as a vector, in row-major order. */
  public Shared flat() {
    if (flat == null) {
      Layout view = layout;
      flat =
          view.isWhole(base.length()) ? base : machine.linear().map(base, view.numel(), view::read);
    }
    return flat;
  }

  /** The elements as bits. Each must be 0 or 1, so that the low bits of its shares XOR to it. */
  public Bits bits() {
    if (bits == null) {
      Bits packed = base.bits();
      int length = layout.numel();
      int stored = base.length();
      Layout view = layout;
      if (packed != null && view.isWhole(stored)) {
        return packed;
      }
      Cell in = packed == null ? base.share() : packed.share();
      boolean unpack = packed != null;
      Supplier<long[]> work =
          () -> {
            long[] words = unpack ? new long[stored] : in.words();
            if (unpack) {
              Bits.unpack(in.words(), 0, words, stored);
            }
            return Bits.pack(view.read(words));
          };
      bits = new Bits(length, machine.schedule().compute(Bits.wordsFor(length), work, in));
    }
    return bits;
  }

  /** Other words in this shape. */
  public Fixed with(Shared words, int newScale) {
    return of(machine, words, shape(), newScale);
  }

  /** Applies a linear map to the elements in row-major order. */
  public Fixed map(Shape target, UnaryOperator<long[]> map) {
    Layout view = layout;
    return of(
        machine,
        machine.linear().map(base, target.numel(), words -> map.apply(view.read(words))),
        target,
        scale);
  }

  /** The same raw values read with another scale, which multiplies by a power of two for free. */
  public Fixed relabelled(int newScale) {
    return new Fixed(machine, base, layout, newScale);
  }

  /** The same numbers with another scale. Fewer bits cost a round. */
  public Fixed withScale(int newScale) {
    if (newScale >= scale) {
      return newScale == scale ? this : affine(power(newScale - scale), 0).relabelled(newScale);
    }
    Shared shorter = machine.primitives().truncate(base, Math.min(62, scale - newScale));
    return new Fixed(machine, shorter, layout, newScale);
  }

  /** Each raw value times a factor, plus an offset. */
  public Fixed affine(long factor, long offset) {
    return new Fixed(machine, machine.linear().affine(base, factor, offset), layout, scale);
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
    Shared sum =
        machine
            .linear()
            .combine(
                expand(shape).operand(),
                power(common - scale),
                other.expand(shape).operand(),
                sign * power(common - other.scale));
    return of(machine, sum, shape, common);
  }

  /** The exact product, whose scale is the sum of the two. */
  public Fixed times(Fixed other) {
    Shape shape = Shapes.broadcast("mul", shape(), other.shape());
    Shared product =
        machine.primitives().multiply(expand(shape).operand(), other.expand(shape).operand());
    return of(machine, product, shape, scale + other.scale);
  }

  /** The exact product with {@link #known} values, which takes no communication. */
  public Fixed timesKnown(Fixed factor) {
    long[] storage = Objects.requireNonNull(factor.known);
    Shape shape = Shapes.broadcast("mul", shape(), factor.shape());
    Fixed x = expand(shape).relabelled(scale + factor.scale);
    if (storage.length == 1) {
      return x.affine(storage[0], 0);
    }
    Layout view = factor.layout.expand(shape);
    return x.map(
        shape,
        words -> {
          long[] out = view.reader(storage).take(words.length);
          for (int i = 0; i < out.length; i++) {
            out[i] *= words[i];
          }
          return out;
        });
  }

  /** This times a public real, rounded once, at a scale where the raw result is in range. */
  public Fixed times(double factor, int newScale) {
    return times(
        Factors.of(Math.scalb(factor, newScale - scale)).reaching(machine.rawBits()), newScale);
  }

  /** Each raw value times a single factor, rounded once, and read with the new scale. */
  public Fixed times(Factors factor, int newScale) {
    return new Fixed(machine, machine.primitives().scale(base, factor), layout, newScale);
  }

  /** The sum over ascending dimensions, which stay with size 1. */
  public Fixed sum(int... dims) {
    Shape target = Shapes.collapsed(shape(), dims);
    Layout places = Layout.dense(target).expand(shape());
    return map(target, words -> places.scatter(words, target.numel(), Addition.RING));
  }

  /** For each raw threshold, where the raw value is below it. */
  public List<Bits> below(long... thresholds) {
    return machine.primitives().below(flat(), Long.SIZE, thresholds);
  }

  /**
   * Like {@link #below}, and cheaper where the raw differences are known to be below
   * 2^magnitudeBits.
   */
  public List<Bits> belowWithin(int magnitudeBits, long... thresholds) {
    return machine
        .primitives()
        .below(flat(), Math.min(Long.SIZE, (magnitudeBits + 16) / 16 * 16), thresholds);
  }

  /** Where the raw value is not from {@code -bound} up to the bound. */
  public Bits outside(long bound) {
    List<Bits> below = below(-bound, bound);
    return machine.linear().not(machine.linear().xor(below.get(0), below.get(1)));
  }

  /** Where the raw value is larger in size than the bound's, which broadcasts. */
  public Bits exceeds(Fixed bound) {
    Fixed raw = bound.relabelled(scale);
    return machine.linear().xor(raw.minus(this).below(0).get(0), raw.plus(this).below(0).get(0));
  }

  /** The same numbers, with their words in row-major order. */
  public Fixed dense() {
    return layout.isWhole(base.length()) ? this : with(flat(), scale);
  }

  /** This where the bit is set, and exactly zero elsewhere. */
  public Fixed keptWhere(Bits keep) {
    return with(
        machine.primitives().piecewise(List.of(keep), flat(), List.of(Pieces.slopes(1))).get(0),
        scale);
  }

  /** This, negated where the bit is set. */
  public Fixed negatedWhere(Bits negate) {
    return minus(keptWhere(negate).affine(2, 0));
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
