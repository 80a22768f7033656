package io.crypten4j.federated.serving;

/** How many rows a client may have answered in all, and how many it has had. */
public record Quota(long limit, long used) {
  /** The rows that it may still ask for. */
  public long left() {
    return Math.max(0, limit - used);
  }

  @Override
  public String toString() {
    return left() + " of " + limit + " rows are left";
  }
}
