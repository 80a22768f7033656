package io.crypten4j.spark;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.data.JointStatistics;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.spi.AmountSearch;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.spark.internal.driver.BarrierJobs;
import io.crypten4j.spark.internal.driver.Drivers;
import io.crypten4j.spark.internal.driver.Slots;
import io.crypten4j.spark.internal.model.Epoch;
import io.crypten4j.spark.internal.model.ReplicatedModel;
import io.crypten4j.spark.internal.model.Scoring;
import io.crypten4j.spark.internal.table.Alignment;
import io.crypten4j.spark.internal.table.SparkAmounts;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One organisation's Spark application, joined to the others'. Every driver makes the same calls in
 * the same order, from one thread at a time.
 *
 * <p>A party whose data is refused gets an {@link IllegalArgumentException}, and the others a
 * {@link io.crypten4j.comm.PeerException} without its text. That is not retried, and all may go on.
 */
public final class SparkParty implements AutoCloseable {
  private static final int SCORING_BATCH = 8192;
  private static final int LONGEST_JOB = 120;

  private final SparkSession spark;
  private final Slots slots;
  private final Drivers drivers;
  private final BarrierJobs jobs;
  private final SparkOptions options;

  private SparkParty(
      SparkSession spark, Slots slots, Drivers drivers, BarrierJobs jobs, SparkOptions options) {
    this.slots = slots;
    this.spark = spark;
    this.drivers = drivers;
    this.jobs = jobs;
    this.options = options;
  }

  /**
   * Joins the other drivers at the cluster file's addresses. The dealer must serve many jobs.
   *
   * @param keyFile this party's key. Tasks read it from the same path on their own hosts, so it
   *     never travels through Spark
   * @param job a name of up to 120 characters, the same at all parties
   * @throws IllegalStateException at once, unless this is Spark 4 with dynamic allocation off
   */
  public static SparkParty connect(
      SparkSession spark, Cluster cluster, Path keyFile, String job, SparkOptions options) {
    if (job.length() > LONGEST_JOB) {
      throw new IllegalArgumentException(
          "the job's name has " + job.length() + " characters; expected at most " + LONGEST_JOB);
    }
    SparkRequirements.check(spark.version(), spark.sparkContext().getConf());
    Session mpc = Session.connect(cluster, MemberKey.read(keyFile), job, options.settings);
    try {
      Drivers drivers = new Drivers(mpc);
      drivers.requireSame(
          "the options", options.partitions + " partitions, " + options.attempts + " attempts");
      Slots slots = new Slots(spark.sparkContext(), options.settings.network().connectTimeout());
      return new SparkParty(
          spark,
          slots,
          drivers,
          new BarrierJobs(slots, drivers, cluster, keyFile, job, options.jobs()),
          options);
    } catch (RuntimeException e) {
      mpc.abort();
      mpc.close();
      throw e;
    }
  }

  /** The drivers' session, in which models live. It serves any other joint computation too. */
  public Session session() {
    return drivers.session();
  }

  /**
   * Partitions and orders all parties' rows alike, and checks their cells and that their ids are
   * the same. All learn the numbers of rows and columns, whether the ids differ, and if not, each
   * partition's size.
   */
  public JointTable align(Columns own) {
    return new JointTable(session(), Alignment.align(slots, drivers, own.own, options.partitions));
  }

  /** A secret model that starts from the values that the architecture has at the owner's driver. */
  public SparkModel model(String owner, Architecture architecture) {
    return model(owner, architecture, architecture);
  }

  /**
   * A secret model with one party's weights.
   *
   * @param weights gives a plain model of this architecture. It runs at the owner's driver only
   */
  public SparkModel model(
      String owner, Architecture architecture, Supplier<? extends Layer> weights) {
    boolean owns = session().party(owner).isSelf();
    Layer layer =
        drivers.together(
            "make the model",
            () -> {
              Layer made = architecture.get();
              if (owns) {
                made.loadState(weights.get().state());
              }
              return made;
            });
    StringBuilder form = new StringBuilder("of " + owner);
    layer.state().forEach((name, value) -> form.append(", ").append(name).append(value.shape()));
    drivers.requireSame("the model", form.toString());
    return new SparkModel(
        session(), layer.secret(session().party(owner)), mpc -> architecture.get());
  }

  /**
   * One party's ONNX model with one input, made secret as by {@link OnnxModel#secretFrom}.
   *
   * @param file is read by the owner only: by its driver, and by its tasks on their own hosts
   */
  public SparkModel onnxModel(String owner, Path file) {
    String path = file.toString();
    ReplicatedModel.Builder builder =
        mpc -> OnnxModel.secretFrom(mpc.party(owner), () -> OnnxModel.read(Path.of(path)));
    return new SparkModel(session(), builder.build(session()), builder);
  }

  /**
   * Like {@link #revealScoresTo(String, SparkModel, JointTable, String, int)}, 8,192 rows at a
   * time.
   */
  public Optional<Dataset<Row>> revealScoresTo(
      String recipient, SparkModel model, JointTable table, String folder) {
    return revealScoresTo(recipient, model, table, folder, SCORING_BATCH);
  }

  /**
   * Runs the model on every row, in evaluation mode, and discloses the results to one party.
   *
   * @param folder where the recipient keeps them, as Parquet: a new folder on storage that its
   *     driver and executors share. The others' is not used
   * @param batchSize how many rows a task holds at a time
   * @return at the recipient, its id column and {@code output}, an array of doubles
   */
  public Optional<Dataset<Row>> revealScoresTo(
      String recipient, SparkModel model, JointTable table, String folder, int batchSize) {
    drivers.requireSame(
        "the call",
        "score %s for %s in batches of %d"
            .formatted(table.aligned.layout().outline(), recipient, batchSize));
    SparkOptions.requirePositive("rows in a batch", batchSize);
    requireOwn(model, table);
    return new Scoring(
            spark, slots, drivers, model.replicated, table.aligned, recipient, folder, batchSize)
        .run(jobs);
  }

  /**
   * Trains on every row once, and discloses nothing. If it fails, the model and the optimiser are
   * as the last whole step left them.
   *
   * @param optimizer of the parameters of {@link SparkModel#layer}; it runs at the drivers
   * @param batchSize about how many rows make a step, over all partitions together
   */
  public void trainEpoch(
      SparkModel model, JointTable table, Loss loss, Optimizer optimizer, int batchSize) {
    drivers.requireSame(
        "the call",
        "train on %s in batches of %d".formatted(table.aligned.layout().outline(), batchSize));
    SparkOptions.requirePositive("rows in a batch", batchSize);
    requireOwn(model, table);
    requireOwn(model, optimizer);
    jobs.run(
        table.aligned.own(),
        new Epoch(
            session(),
            model.replicated,
            table.aligned.layout(),
            loss::apply,
            optimizer,
            batchSize));
  }

  /**
   * Discloses to all what {@link JointStatistics} does, of all parties' amounts pooled. Each has
   * rows of its own, or none, and nulls are skipped. All refuse a pool that, less any one owner,
   * has {@linkplain SparkOptions#withInsecureMinAmounts too few amounts}.
   */
  public Statistics revealStatistics(Dataset<?> rows, String column) {
    drivers.requireSame("the call", "statistics");
    Cost start = session().cost();
    options.limit.requireSame(session());
    try (SparkAmounts amounts = new SparkAmounts(slots)) {
      drivers.together("read its amounts", () -> amounts.read(rows, column));
      return AmountSearch.over(session(), party -> amounts, options.limit).reveal(start);
    }
  }

  /**
   * The cost so far. Rounds and bytes are summed over the drivers' session and the tasks of every
   * attempt that succeeded; the times are this driver's.
   */
  public Cost cost() {
    return jobs.cost();
  }

  /** Leaves the other drivers. The Spark session stays open. */
  @Override
  public void close() {
    try (jobs) {
      session().close();
    }
  }

  /**
   * Another connection's table may have fewer partitions, whose tasks would be awaited for ever.
   */
  private void requireOwn(SparkModel model, JointTable table) {
    drivers.together(
        "use the model and the table",
        () -> {
          if (!model.session.equals(session()) || !table.session.equals(session())) {
            throw new IllegalArgumentException(
                "the model or the table is of another SparkParty; align the rows and make the model with this one");
          }
          return true;
        });
  }

  /** Another model's parameters get no gradients, so the epoch would silently teach nothing. */
  private void requireOwn(SparkModel model, Optimizer optimizer) {
    drivers.together(
        "use the optimiser",
        () -> {
          if (!Set.copyOf(model.layer().parameters()).containsAll(optimizer.parameters())) {
            throw new IllegalArgumentException(
                "the optimiser has a parameter that the model lacks; make it from model.layer().parameters()");
          }
          return true;
        });
  }
}
