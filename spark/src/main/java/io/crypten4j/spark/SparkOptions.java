package io.crypten4j.spark;

import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.spi.PoolLimit;
import io.crypten4j.spark.internal.driver.JobOptions;
import io.crypten4j.spark.internal.task.PortRange;

/** One organisation's immutable choices. All must give the same partitions and attempts. */
public final class SparkOptions {
  final int partitions;
  final int attempts;
  final PortRange ports;
  final Settings settings;
  final PoolLimit limit;

  private SparkOptions(
      int partitions, int attempts, PortRange ports, Settings settings, PoolLimit limit) {
    this.partitions = requirePositive("partitions", partitions);
    this.attempts = requirePositive("attempts", attempts);
    this.ports = ports;
    this.settings = settings;
    this.limit = limit;
  }

  /**
   * So many partitions, whose tasks all run at once and so need a slot each; four attempts; and the
   * ports 17000 to 17099.
   */
  public static SparkOptions ofPartitions(int partitions) {
    return new SparkOptions(
        partitions, 4, new PortRange(17_000, 17_099), Settings.defaults(), PoolLimit.DEFAULT);
  }

  /** How often one call may start its tasks, the first time included. */
  public SparkOptions withAttempts(int attempts) {
    return new SparkOptions(partitions, attempts, ports, settings, limit);
  }

  /** The ports, both included, of which the driver and each task take a free one on their host. */
  public SparkOptions withPorts(int first, int last) {
    return new SparkOptions(partitions, attempts, new PortRange(first, last), settings, limit);
  }

  /** The settings of the drivers' session and of the tasks'. */
  public SparkOptions withSettings(Settings settings) {
    Coverage.requireTrustedParties(settings, "jobs on Spark");
    if (settings.audit().isPresent()) {
      throw new IllegalArgumentException(
          "Spark keeps no audit record, which would lack what its executors disclose");
    }
    return new SparkOptions(partitions, attempts, ports, settings, limit);
  }

  /**
   * How many amounts the pool of {@link SparkParty#revealStatistics}, less any one owner, must
   * have: 10 by default, and equal at all parties. A lower limit shows an owner the others' rows.
   */
  public SparkOptions withInsecureMinAmounts(int amounts) {
    return new SparkOptions(partitions, attempts, ports, settings, new PoolLimit(amounts));
  }

  JobOptions jobs() {
    return new JobOptions(partitions, attempts, ports, settings);
  }

  static int requirePositive(String what, int value) {
    if (value < 1) {
      throw new IllegalArgumentException(
          "the number of " + what + " is " + value + "; expected 1 or more");
    }
    return value;
  }
}
