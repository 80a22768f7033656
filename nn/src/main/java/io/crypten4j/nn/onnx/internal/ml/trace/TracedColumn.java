package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A function of one cell, computed as ONNX Runtime computes it. Its values are words as in a plain
 * tensor: integers, or the bits of doubles.
 *
 * @param place null for a constant
 * @param function from the cell's position
 * @param cuts in ascending order. The function is monotone between them
 * @param line what it is for every number, but for rounding, if it is a line
 * @param stepped whether it is constant between the cuts
 */
public record TracedColumn(
    CellSource.@Nullable Place place,
    LongUnaryOperator function,
    List<CellCut> cuts,
    @Nullable Line line,
    boolean stepped) {
  /** Each choice may double a column's pieces. One with more is computed, and no longer traced. */
  private static final int MAX_PIECES = 256;

  /** {@code slope * x + intercept}. */
  public record Line(double slope, double intercept) {
    public static final Line SAME = new Line(1, 0);

    Line after(Line inner) {
      return new Line(slope * inner.slope, slope * inner.intercept + intercept);
    }
  }

  public static TracedColumn constant(long word) {
    return new TracedColumn(null, position -> word, List.of(), null, true);
  }

  /** The cell itself. */
  public static TracedColumn of(CellSource.Place place) {
    CellDomain domain = place.domain();
    if (!domain.isReal()) {
      return new TracedColumn(place, position -> position, List.of(), Line.SAME, false);
    }
    // Arithmetic may turn an infinity into NaN, which has no place in the order.
    List<CellCut> cuts =
        List.of(
            new CellCut(place, domain.lowest() + 1, false),
            new CellCut(place, domain.highest(), false),
            CellCut.present(place));
    return new TracedColumn(place, position -> word(domain.real(position)), cuts, Line.SAME, false);
  }

  /** Equal reals have equal words, and so have all NaNs. */
  public static long word(double real) {
    return Double.doubleToLongBits(real + 0.0);
  }

  public static double real(long word) {
    return Double.longBitsToDouble(word);
  }

  public long at(long position) {
    return function.applyAsLong(position);
  }

  /** The value before the first cut, and then that from each cut on. */
  public long[] levels() {
    long first = place == null ? 0 : place.domain().lowest();
    return LongStream.concat(LongStream.of(first), cuts.stream().mapToLong(CellCut::position))
        .map(function)
        .toArray();
  }

  /** Applies a function that is monotone on numbers, and may say what line it is. */
  public TracedColumn then(LongUnaryOperator next, @Nullable Line nextLine) {
    Line both = line == null || nextLine == null ? null : nextLine.after(line);
    return new TracedColumn(place, function.andThen(next), cuts, both, stepped);
  }

  /** Applies a function that is constant between the keys, which are reals or else integers. */
  public TracedColumn stepped(boolean real, long[] keys, LongUnaryOperator next) {
    TracedColumn all =
        new TracedColumn(place, function.andThen(next), cutAt(real, keys), null, true);
    long[] levels = all.levels();
    List<CellCut> changes =
        IntStream.range(0, all.cuts.size())
            .filter(i -> levels[i] != levels[i + 1])
            .mapToObj(all.cuts::get)
            .toList();
    return new TracedColumn(place, all.function, changes, null, true);
  }

  /**
   * This where a stepped column is not 0, and the other elsewhere. Null if they read different
   * cells, or have too many pieces.
   */
  public @Nullable TracedColumn where(TracedColumn condition, TracedColumn other) {
    List<TracedColumn> all = List.of(condition, this, other);
    List<CellSource.Place> places =
        all.stream().map(TracedColumn::place).filter(Objects::nonNull).distinct().toList();
    if (places.size() > 1 || !condition.stepped) {
      return null;
    }
    List<CellCut> joined = sorted(all.stream().flatMap(column -> column.cuts.stream()).toList());
    if (joined.size() >= MAX_PIECES && !(stepped && other.stepped)) {
      return null;
    }
    boolean sameForNumbers = condition.cuts.stream().allMatch(CellCut::isPresence);
    return new TracedColumn(
        places.isEmpty() ? null : places.get(0),
        new LastResult(position -> (condition.at(position) != 0 ? this : other).at(position)),
        joined,
        sameForNumbers ? (condition.at(0) != 0 ? line : other.line) : null,
        stepped && other.stepped);
  }

  /** Its cuts, and those at which it reaches or passes a key. */
  private List<CellCut> cutAt(boolean real, long[] keys) {
    if (stepped || place == null) {
      return cuts;
    }
    List<CellCut> all = new ArrayList<>(cuts);
    long start = place.domain().lowest();
    for (int i = 0; i <= cuts.size(); i++) {
      long end = i < cuts.size() ? cuts.get(i).position() - 1 : place.domain().highest();
      for (int k = 0; k < keys.length && start < end; k++) {
        long key = keys[k];
        addCrossing(all, start, end, false, value -> real ? real(value) < real(key) : value < key);
        addCrossing(all, start, end, true, value -> real ? real(value) <= real(key) : value <= key);
      }
      start = end + 1;
    }
    return sorted(all);
  }

  private void addCrossing(
      List<CellCut> all, long start, long end, boolean withKey, LongPredicate below) {
    boolean first = below.test(at(start));
    if (first == below.test(at(end))) {
      return;
    }
    long low = start;
    long high = end;
    while (high - low > 1) {
      long middle = low + (high - low) / 2;
      if (below.test(at(middle)) == first) {
        low = middle;
      } else {
        high = middle;
      }
    }
    all.add(new CellCut(Objects.requireNonNull(place), high, withKey == first));
  }

  private static List<CellCut> sorted(List<CellCut> cuts) {
    Map<Long, CellCut> byPosition = new TreeMap<>();
    cuts.forEach(cut -> byPosition.putIfAbsent(cut.position(), cut));
    return List.copyOf(byPosition.values());
  }

  /**
   * A choice and its condition often read one column, so a chain of choices would take exponential
   * time without this.
   */
  private static final class LastResult implements LongUnaryOperator {
    private final LongUnaryOperator function;

    /** At first it is below every domain. */
    private long position = Long.MIN_VALUE;

    private long result;

    LastResult(LongUnaryOperator function) {
      this.function = function;
    }

    @Override
    public long applyAsLong(long at) {
      if (at != position) {
        result = function.applyAsLong(at);
        position = at;
      }
      return result;
    }
  }
}
