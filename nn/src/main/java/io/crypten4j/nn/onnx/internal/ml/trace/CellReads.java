package io.crypten4j.nn.onnx.internal.ml.trace;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What a traced table needs of its sources. It follows from the operators and their sizes, and not
 * from their numbers, since the other parties learn it.
 *
 * @param valued the sources that may reach it other than through an encoder
 * @param steps the tests that its encoders make
 * @param gaps the tests that its imputers make
 */
public record CellReads(Set<CellSource> valued, Set<Group> steps, Set<Group> gaps) {
  public static final CellReads NONE = new CellReads(Set.of(), Set.of(), Set.of());

  /** The tests of one operator. */
  public static final class Group {
    public final Set<CellSource> sources;
    public final Set<CellCut> cuts;

    /** How many there would be if none coincided. */
    public final long capacity;

    public Group(Set<CellSource> sources, Collection<CellCut> cuts, long capacity) {
      this.sources = sources;
      this.cuts = new LinkedHashSet<>(cuts);
      this.capacity = Math.max(capacity, this.cuts.size());
    }
  }

  public CellReads and(CellReads other) {
    return new CellReads(
        union(valued, other.valued), union(steps, other.steps), union(gaps, other.gaps));
  }

  /** Keeps the order. */
  public static <T> Set<T> union(Set<T> first, Set<T> second) {
    Set<T> both = new LinkedHashSet<>(first);
    both.addAll(second);
    return both;
  }
}
