package io.crypten4j.spark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** What one organisation brings to a {@link JointTable}. Immutable. */
public final class Columns {
  final @Nullable Dataset<Row> rows;
  final String id;
  final List<String> features;
  final List<String> labels;

  private Columns(
      @Nullable Dataset<Row> rows, String id, List<String> features, List<String> labels) {
    this.rows = rows;
    this.id = id;
    this.features = features;
    this.labels = labels;
  }

  /**
   * Rows in any order, with distinct ids that are text or whole numbers.
   *
   * @param features columns of numbers or booleans, without nulls. There may be none
   */
  public static Columns of(Dataset<?> rows, String id, String... features) {
    return new Columns(rows.toDF(), id, List.of(features), List.of());
  }

  /** No rows at all, for an organisation that only owns the model. */
  public static Columns none() {
    return new Columns(null, "", List.of(), List.of());
  }

  /** These columns, and those that training is to predict. */
  public Columns withLabels(String... labels) {
    if (rows == null) {
      throw new IllegalArgumentException("labels need rows; start from Columns.of");
    }
    return new Columns(rows, id, features, List.of(labels));
  }
}
