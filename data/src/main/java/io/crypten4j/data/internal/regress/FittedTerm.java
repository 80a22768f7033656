package io.crypten4j.data.internal.regress;

/** One row of a regression's result. */
public record FittedTerm(String name, double estimate, double stdError, double p) {
  @Override
  public String toString() {
    return "FittedTerm";
  }
}
