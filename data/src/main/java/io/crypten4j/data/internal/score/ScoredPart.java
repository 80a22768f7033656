package io.crypten4j.data.internal.score;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.nn.Layer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The training or the held-out rows, or a batch of them. After a hidden join only some count. */
final class ScoredPart {
  private static final int BATCH = 4096;

  private final Dataset data;
  private final int[] rows;

  private ScoredPart(Dataset data, int[] rows) {
    this.data = data;
    this.rows = rows;
  }

  static ScoredPart training(Dataset data) {
    return new ScoredPart(data, data.split().training());
  }

  static ScoredPart heldOut(Dataset data) {
    return new ScoredPart(data, data.split().heldOut());
  }

  List<ScoredPart> batches() {
    return IntStream.iterate(0, start -> start < rows.length, start -> start + BATCH)
        .mapToObj(start -> Arrays.copyOfRange(rows, start, Math.min(rows.length, start + BATCH)))
        .map(batch -> new ScoredPart(data, batch))
        .toList();
  }

  boolean hidesMatches() {
    return data.matched().isPresent();
  }

  /** The public number of rows, whether they count or not. */
  int size() {
    return rows.length;
  }

  /** How many count, as an integer. */
  Tensor count() {
    return data.matched(rows).map(Tensor::sum).orElse(Integers.constant(rows.length));
  }

  Tensor outputs(Layer model) {
    return model.forward(data.inputs(rows)).detach();
  }

  Tensor targets() {
    return data.targets(rows);
  }

  /** A matrix of numbers with zeros in the rows that do not count. */
  Tensor counted(Tensor matrix) {
    return data.matched(rows).map(matched -> matrix.keep(matched.reshape(-1, 1))).orElse(matrix);
  }

  /** A power of two that keeps a sum over these rows in the range of any precision. */
  double shrink() {
    int bits = data.y().isSecret() ? data.y().shared().fractionalBits() : 0;
    int rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows.length);
    return Math.scalb(1.0, Math.min(0, 58 - 2 * bits - rowBits));
  }
}
