package io.crypten4j.data.internal.dataset;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.data.internal.cuts.CutSource;
import io.crypten4j.data.internal.cuts.OwnersCuts;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.Split;
import java.util.Optional;

/**
 * The rows that a model learns from and is scored on, secret or plain.
 *
 * @param y for each row a standardised number, or a 1 in the column of its class
 * @param outputs 1 for regression, or else the number of classes
 * @param labelOwner a party that holds the label, if the rows are secret
 * @param cuts where trees may cut the inputs
 * @param matched after a hidden join, a secret boolean for each row: whether it counts
 */
public record Dataset(
    Tensor x,
    Tensor y,
    Split split,
    int outputs,
    Optional<Party> labelOwner,
    CutSource cuts,
    Optional<Tensor> matched) {
  /** Rows that are not secret. */
  public static Dataset plain(Tensor x, Tensor y, Split split) {
    return new Dataset(
        x, y, split, y.size(1), Optional.empty(), OwnersCuts.PLAIN, Optional.empty());
  }

  /** Those of these rows that count, if not all do. */
  public Optional<Tensor> matched(int[] rows) {
    return matched.map(all -> select(all, rows));
  }

  public boolean isRegression() {
    return outputs == 1;
  }

  public Tensor inputs(int[] rows) {
    return select(x, rows);
  }

  public Tensor targets(int[] rows) {
    return select(y, rows);
  }

  public static Tensor select(Tensor table, int[] rows) {
    return table.indexSelect(0, Integers.vector(rows));
  }
}
