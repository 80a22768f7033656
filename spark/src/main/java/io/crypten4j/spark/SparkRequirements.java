package io.crypten4j.spark;

import org.apache.spark.SparkConf;

/** What Spark itself would object to only at the first barrier job, after the rows were aligned. */
final class SparkRequirements {
  private static final String DYNAMIC_ALLOCATION = "spark.dynamicAllocation.enabled";

  private SparkRequirements() {}

  static void check(String version, SparkConf settings) {
    if (!version.startsWith("4.")) {
      throw new IllegalStateException(
          "this is Spark %s, but crypten-spark needs Spark 4".formatted(version));
    }
    // Spark's scheduler ignores spaces around the value, which getBoolean refuses.
    if (Boolean.parseBoolean(settings.get(DYNAMIC_ALLOCATION, "false").trim())) {
      throw new IllegalStateException(
          "Spark runs no barrier job under dynamic allocation; submit with --conf %s=false, and with enough executors for all partitions at once"
              .formatted(DYNAMIC_ALLOCATION));
    }
  }
}
