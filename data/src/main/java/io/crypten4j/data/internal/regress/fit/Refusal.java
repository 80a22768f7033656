package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.Integers;

/** Why a regression gives no numbers. It is decided in secret, and only the reason is opened. */
public enum Refusal {
  TOO_FEW_ROWS(
      "too few rows count for so many terms, and the coefficients would give them away: it takes"
          + " twice as many rows as terms, and 10 more rows than terms. A row counts if every owner"
          + " holds it without a missing cell"),
  EMPTY_CATEGORY(
      "a category has no row that counts, and so no coefficient. A row counts if every owner holds"
          + " it without a missing cell. Merge rare categories, or leave the column out with --ignore"),
  COLLINEAR(
      "the columns are collinear: one is, or is very nearly, a combination of others, perhaps at"
          + " another owner, or is constant in the rows that count. Leave one out with --ignore"),
  NO_INFORMATION(
      "the columns are collinear among the rows that are at risk when an event happens, or no row"
          + " that counts has an event"),
  SEPARATION(
      "separation: some columns predict the label perfectly, or all but, in all rows or in some, as"
          + " a category without an event does. No finite estimate exists. Leave such a column out"
          + " with --ignore, or merge rare categories"),
  NO_CONVERGENCE(
      "no convergence: Newton's method did not settle on estimates. A value that is very far from"
          + " the rest of its column, such as a placeholder, can cause that"),
  TOO_EXACT(
      "the columns give the label exactly, or so nearly that the standard errors would be rounding"
          + " errors. Leave out any column that the label was computed from");

  private final String message;

  Refusal(String message) {
    this.message = message;
  }

  public DataException exception() {
    return new DataException(message);
  }

  /** A secret condition under which this is the reason. */
  public record Case(Refusal reason, Tensor holds) {}

  public Case when(Tensor holds) {
    return new Case(this, holds);
  }

  /** Opens which is the first case that holds, if any, and throws it at every party. */
  public static void require(Case... none) {
    revealUnlessRefused(Tensor.scalar(0).to(DType.BOOL), none);
  }

  /** The same, and if no case holds, it opens one bit more. */
  static boolean revealUnlessRefused(Tensor bit, Case... cases) {
    Tensor verdict = bit.to(DType.INT).neg();
    for (int i = cases.length - 1; i >= 0; i--) {
      verdict = Tensor.where(cases[i].holds(), Integers.constant(i + 1), verdict);
    }
    int opened =
        (int)
            Purpose.of("whether the fit has converged, or why it is refused", verdict::reveal)
                .item();
    if (opened > 0) {
      throw cases[opened - 1].reason().exception();
    }
    return opened < 0;
  }
}
