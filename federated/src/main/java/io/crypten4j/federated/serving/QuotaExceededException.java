package io.crypten4j.federated.serving;

/** A query has more rows than its client's {@link Quota} has left. It was not charged. */
public final class QuotaExceededException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  QuotaExceededException(String message) {
    super(message);
  }
}
