package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A value of the graph of which each element is a function of one cell in its own row.
 *
 * @param places each element's number among the columns. Its first size is 1, and stands for the
 *     rows, unless the table is a constant
 */
public record TracedTable(
    ElementType type, Tensor places, List<TracedColumn> columns, CellReads reads) {
  /** A wider value is not traced. */
  public static final int MAX_WIDTH = 1 << 20;

  /** The columns in row-major order. */
  public static TracedTable of(
      ElementType type, Shape shape, List<TracedColumn> columns, CellReads reads) {
    return new TracedTable(type, Tensor.arange(columns.size()).reshape(shape), columns, reads);
  }

  /** A source's cells, in a shape whose first size is 1. */
  public static TracedTable of(CellSource source, ElementType type, Shape shape) {
    List<TracedColumn> columns =
        IntStream.range(0, source.width())
            .mapToObj(i -> TracedColumn.of(new CellSource.Place(source, i)))
            .toList();
    return of(type, shape, columns, new CellReads(Set.of(source), Set.of(), Set.of()));
  }

  public static TracedTable constant(ElementType type, PlainTensor values) {
    List<TracedColumn> columns =
        LongStream.of(((Plain) values).words()).mapToObj(TracedColumn::constant).toList();
    return of(type, values.shape(), columns, CellReads.NONE);
  }

  public Shape shape() {
    return places.shape();
  }

  public boolean isReal() {
    return type.dtype == DType.REAL;
  }

  public boolean isConstant() {
    return reads.equals(CellReads.NONE);
  }

  /** A constant's values. */
  public PlainTensor values() {
    return Plain.integers(type.dtype, shape(), columns.size(), i -> columns.get(i).at(0));
  }

  /** Whether every element is a line or a step function. */
  public boolean isLinear() {
    return columns.stream().allMatch(column -> column.stepped() || column.line() != null);
  }

  /** Moves the elements as a function moves those of a tensor. */
  public TracedTable moved(UnaryOperator<Tensor> move) {
    Tensor moved = move.apply(places);
    List<TracedColumn> picked =
        LongStream.of(moved.plain().toLongs()).mapToObj(i -> columns.get((int) i)).toList();
    return of(type, moved.shape(), picked, reads);
  }

  /** Joins tables of one type along a dimension other than the rows'. */
  public static TracedTable joined(int dim, List<TracedTable> parts) {
    List<TracedColumn> all = new ArrayList<>();
    List<Tensor> places = new ArrayList<>();
    for (TracedTable part : parts) {
      places.add(part.places.add(all.size()));
      all.addAll(part.columns);
    }
    return new TracedTable(parts.get(0).type, Tensor.cat(dim, places), all, reads(parts))
        .moved(same -> same);
  }

  public static CellReads reads(List<TracedTable> parts) {
    return parts.stream().map(TracedTable::reads).reduce(CellReads.NONE, CellReads::and);
  }

  /** Changes each column, given its number. */
  public TracedTable mapped(
      ElementType result, BiFunction<Integer, TracedColumn, TracedColumn> change) {
    return new TracedTable(
        result,
        places,
        IntStream.range(0, columns.size()).mapToObj(i -> change.apply(i, columns.get(i))).toList(),
        reads);
  }

  /** The table of step functions that so many keys for each column have made of this one. */
  public TracedTable stepped(ElementType result, Shape shape, List<TracedColumn> steps, long keys) {
    Set<CellReads.Group> groups = reads.steps();
    if (!reads.valued().isEmpty()) {
      Set<CellCut> cuts = new LinkedHashSet<>();
      steps.forEach(column -> cuts.addAll(column.cuts()));
      // Counting an earlier encoder's cuts again would show their exact number.
      groups.forEach(group -> group.cuts.forEach(cuts::remove));
      long each = keys == 0 ? 1 : 2L * PaddedSizes.of(keys) + 1;
      groups =
          CellReads.union(
              groups, Set.of(new CellReads.Group(reads.valued(), cuts, testedColumns() * each)));
    }
    return of(result, shape, steps, new CellReads(Set.of(), groups, Set.of()));
  }

  /** The tests whether its lines' reals are there. */
  public CellReads.Group presence() {
    List<CellCut> cuts =
        columns.stream()
            .filter(column -> !column.stepped())
            .flatMap(column -> column.cuts().stream())
            .filter(CellCut::isPresence)
            .toList();
    Set<CellSource> sources = new LinkedHashSet<>(reads.valued());
    sources.removeIf(source -> !source.domain().isReal());
    return new CellReads.Group(sources, cuts, sources.isEmpty() ? 0 : testedColumns());
  }

  /**
   * At least as many as the columns that are no step functions yet. After an encoder, the table's
   * own width would tell the number of categories.
   */
  private long testedColumns() {
    if (reads.steps().isEmpty()) {
      return columns.size();
    }
    long cells = reads.valued().stream().mapToLong(CellSource::width).sum();
    long count = columns.stream().filter(column -> !column.stepped()).count();
    return count <= cells ? cells : PaddedSizes.of(count);
  }

  public TracedTable reading(CellReads more) {
    return new TracedTable(type, places, columns, reads.and(more));
  }
}
