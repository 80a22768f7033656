package io.crypten4j.data.internal.pool;

/**
 * One owner's values in a column, or all owners'.
 *
 * @param count how many are not missing
 */
record ColumnMoments(long count, double mean, double deviation) {
  @Override
  public String toString() {
    return "ColumnMoments";
  }
}
