package io.crypten4j.data;

import java.util.Locale;

/** What a model predicts, where the label's values do not say. */
public enum TaskKind {
  /** Each different value is a class. */
  CLASSIFICATION,
  /** The label is an amount. */
  REGRESSION;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
