package io.crypten4j.data;

/**
 * One term of a {@link JointRegression}, in its column's own units.
 *
 * @param term a column's name, {@code column=category}, or {@code intercept}
 * @param estimate the maximum likelihood estimate
 * @param stdError its standard error
 * @param p the two-sided p-value: Student's for a linear model, and otherwise the normal one
 */
public record Coefficient(String term, double estimate, double stdError, double p) {
  /** The estimate over its standard error. */
  public double z() {
    return estimate / stdError;
  }

  /** Shows no values. */
  @Override
  public String toString() {
    return "Coefficient";
  }
}
