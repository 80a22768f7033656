package io.crypten4j.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.core.Cost;
import io.crypten4j.data.Statistics;
import io.crypten4j.nn.Optimizer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One organisation's Spark application in {@link TwoApplicationsIT}. It leaves its results in
 * files.
 */
final class Application {
  static final int SCORED = 1_000_000;
  static final int TRAINED = 10_000;
  static final int BATCH = 1000;
  static final int EPOCHS = 2;

  private final SparkSession spark;
  private final SparkParty party;
  private final String name;
  private final Path folder;

  private Application(SparkSession spark, SparkParty party, String name, Path folder) {
    this.spark = spark;
    this.party = party;
    this.name = name;
    this.folder = folder;
  }

  public static void main(String[] arguments) {
    String name = arguments[0];
    Path folder = Path.of(arguments[1]);
    Cluster cluster = Cluster.read(folder.resolve("cluster.conf"));
    SparkOptions options =
        SparkOptions.ofPartitions(Example.PARTITIONS).withSettings(Example.PATIENT);
    try (SparkSession spark = SparkSession.builder().appName(name).getOrCreate();
        SparkParty party =
            SparkParty.connect(spark, cluster, folder.resolve(name + ".key"), "test", options)) {
      new Application(spark, party, name, folder).run();
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private void run() throws IOException {
    record(
        "libraries",
        List.of(
            io.netty.channel.Channel.class.getProtectionDomain().getCodeSource().getLocation(),
            com.google.protobuf.Message.class.getProtectionDomain().getCodeSource().getLocation()));
    recordFailure("mismatch", () -> party.align(columns(isBank() ? 0 : 1, 100)));
    JointTable small = party.align(columns(0, TRAINED));
    statistics();
    train(small);
    score();
    long driver = ProcessHandle.current().pid();
    boolean dies = !isBank();
    SparkModel fatal =
        party.model(
            "shop",
            () ->
                Example.network(
                    1,
                    x -> {
                      if (dies) {
                        ProcessHandle.of(driver).ifPresent(ProcessHandle::destroyForcibly);
                        Runtime.getRuntime().halt(1);
                      }
                      return x;
                    }));
    recordFailure(
        "death",
        () -> party.revealScoresTo("bank", fatal, small, folder.resolve("never").toString()));
  }

  private void statistics() throws IOException {
    Dataset<Row> rows = Example.rows(isBank() ? spark.range(0, 3000) : spark.range(3000, TRAINED));
    Statistics found = party.revealStatistics(rows, "y");
    record(
        "statistics",
        List.of(
            found.count(), found.mean(), found.std(), found.min(), found.median(), found.max()));
  }

  private void train(JointTable table) throws IOException {
    SparkModel model = party.model("shop", killing("bank", "training"), Example::network);
    Optimizer optimizer = Example.optimizer(model.layer());
    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
      Cost before = party.cost();
      party.trainEpoch(model, table, Tensor::mseLoss, optimizer, BATCH);
      record("cost-of-epoch-" + epoch, party.cost().since(before));
    }
    record("steps", optimizer.state().get("0.step").plain().toLongs()[0]);
    record("weights", Arrays.toString(Example.weights(model.layer().reveal())));
  }

  private void score() throws IOException {
    Cost before = party.cost();
    JointTable table = party.align(columns(0, SCORED));
    record("cost-of-aligning", party.cost().since(before));
    SparkModel model = party.model("shop", killing("shop", "scoring"), Example::network);
    party
        .revealScoresTo("bank", model, table, folder.resolve(name + "-scores").toString())
        .ifPresent(
            scores ->
                scores
                    .select(col("id"), expr("output[0]"))
                    .write()
                    .csv(folder.resolve(name + "-csv").toString()));
    if (Boolean.getBoolean("spark.measure")) {
      before = party.cost();
      party.revealScoresTo("bank", model, table, folder.resolve(name + "-again").toString());
      record("cost-of-scoring", party.cost().since(before));
    }
  }

  /**
   * A model with other weights than the owner's, whose fifth batch ends one executor's JVM, once.
   */
  private Architecture killing(String victim, String occasion) {
    boolean here = name.equals(victim);
    String marker = folder.resolve("killed-in-" + occasion).toString();
    return () -> {
      AtomicInteger batches = new AtomicInteger();
      return Example.network(
          2,
          x -> {
            if (here
                && batches.incrementAndGet() == 5
                && TaskContext.getPartitionId() == 1
                && isFirst(marker)) {
              Runtime.getRuntime().halt(137);
            }
            return x;
          });
    };
  }

  private static boolean isFirst(String marker) {
    try {
      return Path.of(marker).toFile().createNewFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The shop's rows come in the opposite order, in other partitions, and with ids as text. */
  private Columns columns(long first, long count) {
    if (isBank()) {
      return Columns.of(Example.rows(spark.range(first, first + count, 1, 2)), "id", Example.BANK)
          .withLabels("y");
    }
    Dataset<Row> rows = Example.rows(spark.range(first + count - 1, first - 1, -1, 3));
    return Columns.of(
        rows.withColumn("customer", col("id").cast("string")), "customer", Example.SHOP);
  }

  private boolean isBank() {
    return name.equals("bank");
  }

  private void recordFailure(String what, Runnable call) throws IOException {
    try {
      call.run();
      record(what, "no failure");
    } catch (RuntimeException e) {
      record(what, e);
    }
  }

  private void record(String what, Object value) throws IOException {
    System.out.println(LocalTime.now() + " " + what + (what.startsWith("cost") ? " " + value : ""));
    Files.writeString(folder.resolve(name + "-" + what + ".txt"), value.toString());
  }
}
