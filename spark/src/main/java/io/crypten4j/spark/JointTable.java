package io.crypten4j.spark;

import io.crypten4j.core.Session;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * The organisations' columns side by side, in the order of the cluster file, with their rows
 * partitioned alike and checked. Each holds its own columns only. It serves any number of calls of
 * the {@link SparkParty} that aligned it.
 */
public final class JointTable {
  final Session session;
  final JavaRDD<Row> own;
  final @Nullable StructField id;
  final TableLayout layout;

  JointTable(Session session, JavaRDD<Row> own, @Nullable StructField id, TableLayout layout) {
    this.session = session;
    this.own = own;
    this.id = id;
    this.layout = layout;
  }

  /** The number of rows, which all parties know. */
  public long rows() {
    return layout.rows();
  }
}
