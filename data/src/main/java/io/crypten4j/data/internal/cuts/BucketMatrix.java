package io.crypten4j.data.internal.cuts;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.RawWords;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A boolean for each training row and cut: whether the row is below it. Sums over all cuts are then
 * one matrix product, as in SS-XGB (Fang et al., CIKM 2021). Each block is opened under a mask
 * once, and serves every tree.
 */
public final class BucketMatrix {
  private static final int BUCKETS = 32;

  /** About 1 GB at each party. An element that is compared in secret counts four times. */
  private static final long MAX_ELEMENTS = 1 << 27;

  private static final int SECRET_WEIGHT = 4;

  /** Bounds the masks that the dealer makes at once. */
  private static final int BLOCK_ELEMENTS = 1 << 22;

  private final int[] rows;
  private final int blockRows;
  private final int[] groupSizes;
  private final Tensor descriptions;

  /** By block of rows, and by group of cuts. */
  private final List<List<Tensor>> blocks = new ArrayList<>();

  /** If the training rows are too many for the memory, it takes the first of them. */
  public BucketMatrix(CutSource source, Tensor x, int[] training) {
    // Tags double a share's words twice over.
    boolean tagged =
        x.session().map(mpc -> mpc.settings().protocol().catchesCheaters()).orElse(false);
    long budget = tagged ? MAX_ELEMENTS / 4 : MAX_ELEMENTS;
    boolean roomy = (long) training.length * x.size(1) * (BUCKETS - 1) <= budget;
    List<CutGroup> groups = source.find(x, training, roomy ? BUCKETS : BUCKETS / 2);
    groupSizes = groups.stream().mapToInt(CutGroup::size).toArray();
    long rowCost =
        groups.stream()
            .mapToLong(g -> (long) g.size() * (g.comparedInSecret() ? SECRET_WEIGHT : 1))
            .sum();
    rows = Arrays.copyOf(training, (int) Math.min(training.length, Math.max(1, budget / rowCost)));
    blockRows = (int) Math.max(1, BLOCK_ELEMENTS / rowCost);
    descriptions =
        Tensor.cat(
            0, groups.stream().map(g -> Tensor.stack(1, g.inputs(), g.thresholds())).toList());
    for (int first = 0; first < rows.length; first += blockRows) {
      int[] part = Arrays.copyOfRange(rows, first, Math.min(rows.length, first + blockRows));
      blocks.add(groups.stream().map(group -> group.below().apply(part)).toList());
    }
  }

  /** The data set's rows that it has, in its order. */
  public int[] rows() {
    return rows.clone();
  }

  public int cuts() {
    return descriptions.size(0);
  }

  /** For lines with a number for each row: their sums over the rows below each cut. */
  public Tensor sumsBelow(Tensor lines) {
    List<Tensor> parts = lines.split(blockRows, 1);
    return IntStream.range(0, blocks.size())
        .mapToObj(b -> Tensor.cat(1, blocks.get(b).stream().map(parts.get(b)::matmul).toList()))
        .reduce(Tensor::add)
        .orElseThrow();
  }

  /** For lines that each mark one cut: whether each row is below it. */
  public Tensor rowsBelow(Tensor chosen) {
    List<Tensor> parts = chosen.split(groupSizes, 1);
    List<Tensor> below = new ArrayList<>();
    for (List<Tensor> block : blocks) {
      below.add(
          IntStream.range(0, block.size())
              .mapToObj(group -> parts.get(group).matmul(block.get(group).t()))
              .reduce(Tensor::add)
              .orElseThrow());
    }
    return Tensor.of(RawWords.asBooleans(Value.of(Tensor.cat(1, below))));
  }

  /** For the same lines: the cut's input and its threshold. */
  public Tensor describe(Tensor chosen) {
    return chosen.matmul(descriptions);
  }
}
