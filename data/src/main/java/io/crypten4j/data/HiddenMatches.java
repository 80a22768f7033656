package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.data.internal.join.HiddenJoin;
import io.crypten4j.data.internal.text.Text;

/**
 * The other owners' columns beside the anchor's rows: the result of {@link
 * PrivateJoin#hideMatches}.
 */
public final class HiddenMatches {
  private final HiddenJoin join;

  HiddenMatches(HiddenJoin join) {
    this.join = join;
  }

  /** The anchor's number of rows, matched or not. */
  public int rows() {
    return join.rows();
  }

  /** A secret boolean for each of those rows: whether all owners hold its id. */
  public Tensor matched() {
    return join.matched();
  }

  /** The secret columns of an owner other than the anchor. They are zero where no id is matched. */
  public Tensor columns(Party owner) {
    return join.columns(owner);
  }

  @Override
  public String toString() {
    return "HiddenMatches[" + Text.count(rows(), "row") + "]";
  }
}
