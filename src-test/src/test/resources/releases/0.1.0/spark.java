import io.crypten4j.spark.*;
import org.apache.spark.sql.*;

class Fixture {
  void needsSpark(
      SparkSession spark, Cluster cluster, Path keyFile, boolean isBank, Dataset<Row> rows) {
    // block 1
  }
}
