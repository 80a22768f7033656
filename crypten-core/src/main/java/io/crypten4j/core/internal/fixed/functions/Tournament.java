package io.crypten4j.core.internal.fixed.functions;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Bound;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.Rows;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The largest element along a dimension; the first wins a tie. At each level, groups of neighbours
 * compare all their pairs at once. Larger groups save rounds and cost comparisons, so they grow as
 * the tensor shrinks.
 */
public final class Tournament implements Choice {
  private static final int MIN_ARITY = 4;
  private static final int MAX_ARITY = 10;

  /** A level of this many comparisons costs about as much as its five rounds. */
  private static final long CHEAP_COMPARISONS = 1 << 16;

  /** Above this, halving the comparisons is worth three more rounds. */
  private static final int MANY_ELEMENTS = 1 << 17;

  /**
   * One level.
   *
   * @param seats for each seat in a group, its element's position in every group
   * @param wins for each seat but the first, where it won
   */
  private record Level(Shape input, int[][] seats, List<BitShare> wins) {
    /** Whether it plays many pairs, and nobody twice. */
    boolean isHalving(int dim) {
      return seats.length == 2 && input.size(dim) % 2 == 0 && input.numel() > MANY_ELEMENTS;
    }

    /** The first seat takes what the later ones have not. */
    Fixed spread(int dim, Fixed whole, List<Fixed> later) {
      Fixed first = later.stream().reduce(whole, Fixed::minus);
      return seated(dim, Stream.concat(Stream.of(first), later.stream()).toList());
    }

    Fixed seated(int dim, List<Fixed> parts) {
      return Fixed.map(input, new LinearMap.Spread(Shapes.rows(input, dim), List.of(seats)), parts);
    }
  }

  private final Planner planner;
  private final int dim;
  private final List<Level> levels = new ArrayList<>();
  private final Limbs values;

  public Tournament(Limbs x, int dim) {
    this(x, dim, Tournament::affordableArity);
  }

  /** With the largest groups at every level, whatever they cost. */
  public static Tournament ofFewRounds(Limbs x, int dim) {
    return new Tournament(x, dim, elements -> MAX_ARITY);
  }

  private Tournament(Limbs x, int dim, IntToLongFunction affordable) {
    this.planner = x.planner();
    this.dim = dim;
    Limbs left = x.active();
    while (left.shape().size(dim) > 1) {
      left =
          play(left, arity(left.shape().size(dim), affordable.applyAsLong(left.shape().numel())));
    }
    values = left;
  }

  private static long affordableArity(int elements) {
    return elements > MANY_ELEMENTS
        ? 2
        : Math.max(
            MIN_ARITY, Math.min(MAX_ARITY, 2 * CHEAP_COMPARISONS / Math.max(1, elements) + 1));
  }

  private static int arity(int size, long affordable) {
    int levels = levelsFor(size, affordable);
    int arity = 2;
    while (levelsFor(size, arity) > levels) {
      arity++;
    }
    return arity;
  }

  private static int levelsFor(int size, long arity) {
    int levels = 0;
    for (long covered = 1; covered < size; covered *= arity) {
      levels++;
    }
    return levels;
  }

  private Limbs play(Limbs x, int arity) {
    int size = x.shape().size(dim);
    int[][] seats = new int[arity][(size + arity - 1) / arity];
    for (int seat = 0; seat < arity; seat++) {
      int offset = seat;
      // A short last group repeats its last element, whose copies lose the tie.
      Arrays.setAll(seats[seat], group -> Math.min(size - 1, group * arity + offset));
    }
    List<Limbs> players = seat(x, seats);
    Backend backend = planner.backend();
    Limbs[] leadOverFirst = new Limbs[arity];
    List<List<BitShare>> conditions =
        IntStream.range(0, arity).<List<BitShare>>mapToObj(seat -> new ArrayList<>()).toList();
    for (int late = 1; late < arity; late++) {
      for (int early = 0; early < late; early++) {
        Limbs a = players.get(late);
        Limbs b = players.get(early);
        Limbs lead = arity == 2 || x.hasLow() ? a.minus(b) : differenceOfReused(a.high(), b.high());
        BitShare loses = lead.lessThan(1).get(0);
        conditions.get(late).add(planner.backend().not(loses));
        conditions.get(early).add(loses);
        leadOverFirst[late] = early == 0 ? lead : leadOverFirst[late];
      }
    }
    List<BitShare> wins = conditions.subList(1, arity).stream().map(backend::and).toList();
    levels.add(new Level(x.shape(), seats, wins));
    Limbs best = players.get(0);
    for (int seat = 1; seat < arity; seat++) {
      best = best.plus(leadOverFirst[seat].keptWhere(wins.get(seat - 1)));
    }
    Bound bound = x.high().bound();
    return best.hasLow() ? best : Limbs.of(best.high().within(bound));
  }

  private Limbs differenceOfReused(Fixed a, Fixed b) {
    return Limbs.of(
        a.with(planner.backend().differenceOfReused(a.flat(), b.flat()), a.scale())
            .within(a.bound().plus(b.bound())));
  }

  private List<Limbs> seat(Limbs x, int[][] seats) {
    Rows rows = Shapes.rows(x.shape(), dim);
    Limbs dense = x.moved(Fixed::dense);
    return Arrays.stream(seats)
        .map(
            seat ->
                dense.moved(
                    limb ->
                        limb.map(
                            limb.shape().with(dim, seat.length), new LinearMap.Gather(rows, seat))))
        .toList();
  }

  @Override
  public Limbs values() {
    return values;
  }

  @Override
  public Fixed indices() {
    if (levels.isEmpty()) {
      return values.high().affine(0, 0).relabelled(0);
    }
    // At the first level the positions are public, and differ by the seat's number.
    Level first = levels.get(0);
    Shape shape = first.input().with(dim, first.seats()[0].length);
    Pieces seatNumbers = Pieces.offsets(LongStream.range(1, first.seats().length).toArray());
    Share winningSeat =
        planner.backend().piecewise(first.wins(), null, List.of(seatNumbers)).get(0);
    Fixed index =
        positions(planner, shape, dim)
            .affine(first.seats().length, 0)
            .plus(Fixed.of(planner, winningSeat, shape, 0));
    for (Level level : levels.subList(1, levels.size())) {
      List<Fixed> players = seat(Limbs.of(index), level.seats()).stream().map(Limbs::high).toList();
      index = players.get(0);
      for (int seat = 1; seat < players.size(); seat++) {
        index =
            index.plus(
                players.get(seat).minus(players.get(0)).keptWhere(level.wins().get(seat - 1)));
      }
    }
    return index;
  }

  /** Each element's position along the dimension. */
  static Fixed positions(Planner planner, Shape shape, int dim) {
    int size = shape.size(dim);
    int[] line = new int[shape.rank()];
    Arrays.setAll(line, d -> d == dim ? size : 1);
    return Fixed.constant(planner, Shape.of(line), 0, () -> LongStream.range(0, size).toArray())
        .expand(shape);
  }

  @Override
  public Fixed putBack(Fixed chosen) {
    Fixed spread = chosen;
    for (int depth = levels.size() - 1; depth >= 0; depth--) {
      Level level = levels.get(depth);
      Fixed above = spread;
      spread = level.spread(dim, above, level.wins().stream().map(above::keptWhere).toList());
      if (depth > 0 && level.isHalving(dim) && levels.get(depth - 1).isHalving(dim)) {
        depth--;
        Level lower = levels.get(depth);
        spread = lower.spread(dim, spread, List.of(keptTwice(above, level, lower.wins().get(0))));
      }
    }
    return spread;
  }

  /**
   * A gradient in its places at a level, where those won the level before. It is not opened again
   * for that.
   */
  private Fixed keptTwice(Fixed gradient, Level level, BitShare wonBefore) {
    Backend backend = planner.backend();
    BitShare won = level.wins().get(0);
    List<Fixed> parts = new ArrayList<>();
    for (int seat = 0; seat < 2; seat++) {
      Layout seated = Layout.dense(level.input()).slice(dim, seat, level.seats()[seat].length, 2);
      BitShare before = backend.apply(new BitMap.View(seated), wonBefore);
      parts.add(
          gradient.keptWhere(backend.and(List.of(seat == 0 ? backend.not(won) : won, before))));
    }
    return level.seated(dim, parts);
  }
}
