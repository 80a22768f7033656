package io.crypten4j.spark;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Shares;
import io.crypten4j.data.Statistics;
import io.crypten4j.nn.Adam;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.spark.internal.driver.Slots;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import scala.Function1;

/** Refusals and rarer forms. To be quick, the parties here share one Spark in this JVM. */
@Tag("long")
@Timeout(900)
class SparkPartyTest {
  private static final SparkOptions OPTIONS =
      SparkOptions.ofPartitions(Example.PARTITIONS).withSettings(Example.PATIENT);
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static final CountDownLatch HOLDING = new CountDownLatch(7);
  private static final CountDownLatch RELEASE = new CountDownLatch(1);
  private static SparkSession spark;

  @TempDir Path folder;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[8]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  private void run(
      List<String> parties, SparkOptions options, BiConsumer<SparkParty, String> program)
      throws Exception {
    run(parties, options, UnaryOperator.identity(), program);
  }

  private void run(
      List<String> parties,
      SparkOptions options,
      UnaryOperator<Member> cards,
      BiConsumer<SparkParty, String> program)
      throws Exception {
    LoopbackCluster loopback = LoopbackCluster.create(parties, "dealer");
    Cluster cluster = Cluster.of(loopback.cluster().members().stream().map(cards).toList());
    loopback.writeTo(folder);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Dealer dealer = Dealer.listen(cluster, loopback.key("dealer"), Example.PATIENT)) {
      threads.execute(dealer::serveAll);
      CompletionService<Boolean> drivers = new ExecutorCompletionService<>(threads);
      for (String name : parties) {
        drivers.submit(
            () -> {
              try (SparkParty party =
                  SparkParty.connect(
                      spark, cluster, folder.resolve(name + ".key"), "test", options)) {
                program.accept(party, name);
              } catch (RuntimeException | AssertionError e) {
                // Only the first failure is thrown, and it may be the effect of another.
                e.printStackTrace();
                throw e;
              }
            },
            true);
      }
      for (int i = 0; i < parties.size(); i++) {
        drivers.take().get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void refusesDynamicAllocationBeforeItCallsAnyone() {
    LoopbackCluster loopback = LoopbackCluster.create(Example.PARTIES, "dealer");
    loopback.writeTo(folder);
    Path key = folder.resolve("bank.key");
    spark.sparkContext().conf().set("spark.dynamicAllocation.enabled", "true");
    try {
      assertThatThrownBy(() -> SparkParty.connect(spark, loopback.cluster(), key, "test", OPTIONS))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("spark.dynamicAllocation.enabled=false");
    } finally {
      spark.sparkContext().conf().remove("spark.dynamicAllocation.enabled");
    }
  }

  private static Dataset<Row> rows(int count) {
    return Example.rows(spark.range(0, count, 1, 1));
  }

  private static Columns columns(String name, Dataset<Row> rows) {
    return switch (name) {
      case "bank" -> Columns.of(rows, "id", Example.BANK).withLabels("y");
      case "shop" -> Columns.of(rows, "id", Example.SHOP);
      default -> Columns.none();
    };
  }

  private String scores() {
    return folder.resolve("scores").toString();
  }

  private static void assertScores(
      Optional<Dataset<Row>> scores, boolean receives, Layer plain, int count) {
    assertThat(scores.isPresent()).isEqualTo(receives);
    if (receives) {
      List<Row> found = scores.orElseThrow().orderBy("id").collectAsList();
      long[] ids = LongStream.range(0, count).toArray();
      assertThat(found.stream().mapToLong(row -> row.getLong(0)).toArray()).isEqualTo(ids);
      assertThat(found.stream().mapToDouble(row -> row.<Double>getList(1).get(0)).toArray())
          .containsExactly(
              plain.forward(Tensor.of(Example.features(ids))).plain().toDoubles(), within(2e-3));
    }
  }

  @Test
  void badDataIsRefusedAtItsOwnerAndAllGoOn() throws Exception {
    List<Map.Entry<String, Dataset<Row>>> faults =
        List.of(
            Map.entry(
                "the column 'x5' holds a null; fill it or drop the row",
                rows(9).withColumn("x5", expr("if(id = 3, null, x5)"))),
            Map.entry("an id is repeated; every row needs its own", rows(9).union(rows(1))),
            Map.entry(
                "the column 'x6' has the type string; expected numbers or booleans",
                rows(9).withColumn("x6", expr("'private'"))),
            Map.entry(
                "the Dataset has no rows; a party without any gives Columns.none()", rows(0)));
    run(
        Example.PARTIES,
        OPTIONS,
        (party, name) -> {
          boolean bank = name.equals("bank");
          for (Map.Entry<String, Dataset<Row>> fault : faults) {
            assertThatThrownBy(() -> party.align(columns(name, bank ? rows(9) : fault.getValue())))
                .isInstanceOf(bank ? PeerException.class : IllegalArgumentException.class)
                .hasMessage(
                    bank
                        ? "shop could not read its rows; its driver has the cause"
                        : fault.getKey());
          }
          assertThatThrownBy(() -> party.align(columns(name, rows(bank ? 9 : 8))))
              .hasMessageContaining("the ids differ, and bank and shop have 9 and 8 rows");
          assertThatThrownBy(
                  () ->
                      party.revealStatistics(
                          rows(9).withColumn("y", expr(bank ? "y" : "double('NaN')")), "y"))
              .hasMessageContaining(bank ? "shop could not read its amounts" : "holds a NaN");
          assertThatThrownBy(
                  () ->
                      party.revealStatistics(
                          rows(10).withColumn("y", expr(bank ? "y" : "if(id = 2, null, y)")), "y"))
              .hasMessageContaining("too few amounts: it needs 10");
          assertThat(party.revealStatistics(rows(10), "y").count()).isEqualTo(20);
        });
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void theTasksOfAnOutboundOnlyPartyCallThroughItsProxy() throws Exception {
    try (CountingProxy proxy = new CountingProxy()) {
      Settings settings =
          Example.PATIENT.withNetwork(Example.PATIENT.network().withProxy(proxy.url()));
      run(
          Example.PARTIES,
          OPTIONS.withSettings(settings),
          card ->
              card.name().equals("bank")
                  ? Member.outboundOnly("bank", false, card.certificate())
                  : card,
          (party, name) -> {
            JointTable table = party.align(columns(name, rows(9)));
            SparkModel model = party.model("shop", Example::network);
            assertScores(
                party.revealScoresTo("bank", model, table, scores()),
                name.equals("bank"),
                Example.network(),
                9);
          });
      // Three links among the drivers and the dealer, and three for each partition.
      assertThat(proxy.tunnels).hasValueGreaterThanOrEqualTo(3 + 3 * Example.PARTITIONS);
    }
  }

  @Test
  void allPartiesTogetherMayLowerTheLimitOnAmounts() throws Exception {
    run(
        Example.PARTIES,
        OPTIONS.withInsecureMinAmounts(0),
        (party, name) -> {
          Statistics found =
              party.revealStatistics(
                  rows(name.equals("bank") ? 5 : 0).withColumn("y", expr("if(id = 2, null, id)")),
                  "y");
          assertThat(
                  List.of(
                      (double) found.count(),
                      found.mean(),
                      found.min(),
                      found.median(),
                      found.max()))
              .containsExactly(4.0, 2.0, 0.0, 2.0, 4.0);
        });
  }

  @Test
  void aFaultyProgramIsNotRetriedAndAFailingTaskIsUpToTheLimit() throws Exception {
    run(
        Example.PARTIES,
        OPTIONS.withAttempts(2),
        (party, name) -> {
          boolean bank = name.equals("bank");
          JointTable table = party.align(columns(name, rows(1)));
          SparkModel narrow = party.model("bank", () -> new Linear(3, 1));
          assertThatThrownBy(() -> party.revealScoresTo("bank", narrow, table, scores()))
              .isInstanceOfAny(IllegalArgumentException.class, PeerException.class)
              .hasMessageNotContaining("attempt");
          SparkModel failing =
              party.model(
                  "bank",
                  () ->
                      Example.network(
                          1,
                          x -> {
                            if (!bank) {
                              CALLS.incrementAndGet();
                              throw new IllegalStateException("the disk is full");
                            }
                            return x;
                          }));
          assertThatThrownBy(() -> party.revealScoresTo("bank", failing, table, scores()))
              .isInstanceOf(PeerException.class)
              .hasMessageContainingAll("attempt 2 of 2 failed", "shop");
          assertThat(CALLS).hasValue(2);
          assertThat(Path.of(scores())).doesNotExist();
          SparkModel model = party.model("bank", Example::network);
          assertThatThrownBy(() -> party.revealScoresTo(name, model, table, scores()))
              .hasMessageContaining("disagree on the call");
          assertScores(
              party.revealScoresTo("bank", model, table, scores()), bank, Example.network(), 1);
          assertThatThrownBy(() -> party.revealScoresTo("bank", model, table, scores()))
              .hasMessageContaining(
                  bank ? "the scores need a new folder" : "bank could not use its folder");
        });
  }

  @Test
  void aTableOfAnEarlierConnectionIsRefused() throws Exception {
    Map<String, JointTable> earlier = new ConcurrentHashMap<>();
    run(
        Example.PARTIES,
        SparkOptions.ofPartitions(1).withSettings(Example.PATIENT),
        (party, name) -> earlier.put(name, party.align(columns(name, rows(9)))));
    folder = Files.createDirectory(folder.resolve("later"));
    run(
        Example.PARTIES,
        OPTIONS,
        (party, name) -> {
          SparkModel model = party.model("bank", Example::network);
          assertThatThrownBy(() -> party.revealScoresTo("bank", model, earlier.get(name), scores()))
              .hasMessageContaining("is of another SparkParty");
        });
  }

  @Test
  void anotherModelsOptimiserIsRefused() throws Exception {
    run(
        Example.PARTIES,
        OPTIONS,
        (party, name) -> {
          JointTable table = party.align(columns(name, rows(9)));
          SparkModel model = party.model("bank", Example::network);
          Optimizer other = Adam.of(Example.network().parameters(), 0.05);
          assertThatThrownBy(() -> party.trainEpoch(model, table, Tensor::mseLoss, other, 4))
              .hasMessageContaining("the optimiser has a parameter that the model lacks");
        });
  }

  @Test
  void tooFewSlotsAreNamed() throws Exception {
    run(
        Example.PARTIES,
        SparkOptions.ofPartitions(9).withSettings(Example.PATIENT),
        (party, name) -> {
          JointTable table = party.align(columns(name, rows(9)));
          SparkModel model = party.model("bank", Example::network);
          assertThatThrownBy(() -> party.revealScoresTo("bank", model, table, scores()))
              .hasMessageContaining("9 partitions must run at once, but Spark has 8 slots");
        });
  }

  @Test
  void aJobEndsIfOthersHoldItsSlots() throws Exception {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    JavaFutureAction<Void> holder =
        context
            .parallelize(Collections.nCopies(7, 0), 7)
            .foreachAsync(
                row -> {
                  HOLDING.countDown();
                  RELEASE.await();
                });
    try {
      HOLDING.await();
      JavaRDD<Integer> two = context.parallelize(List.of(1, 2), 2);
      JavaRDD<Integer> together =
          two.rdd().barrier().mapPartitions(new Unchanged(), true, two.classTag()).toJavaRDD();
      Slots impatient = new Slots(spark.sparkContext(), Duration.ofMillis(100));
      assertThatThrownBy(() -> impatient.watch(together::count))
          .hasMessageStartingWith("Spark had no free slots within the connect time-out of 0.1 s");
      assertThat(new Slots(spark.sparkContext(), Duration.ofHours(1)).watch(two::count))
          .isEqualTo(2);
    } finally {
      RELEASE.countDown();
      holder.get();
    }
  }

  private record Unchanged()
      implements Function1<scala.collection.Iterator<Integer>, scala.collection.Iterator<Integer>>,
          Serializable {
    @Override
    public scala.collection.Iterator<Integer> apply(scala.collection.Iterator<Integer> rows) {
      return rows;
    }
  }

  @Test
  void aThirdPartyWithoutRowsOwnsAnOnnxModelAndNoDealerIsNeeded() throws Exception {
    Layer plain = new Linear(10, 1);
    Path file =
        Files.write(folder.resolve("model.onnx"), OnnxExport.toBytes(plain, Shape.of(1, 10)));
    run(
        List.of("bank", "shop", "vendor"),
        OPTIONS.withSettings(Example.PATIENT.withProtocol(Protocol.THREE_PARTY)),
        (party, name) -> {
          JointTable table = party.align(columns(name, rows(50)));
          SparkModel model =
              party.onnxModel("vendor", name.equals("vendor") ? file : Path.of("absent"));
          assertScores(
              party.revealScoresTo("shop", model, table, scores(), 16),
              name.equals("shop"),
              plain,
              50);
        });
  }

  @Test
  void trainsWithAdamFrozenLayersAndRunningStatisticsAndScoresFromSavedShares() throws Exception {
    Architecture architecture =
        () -> Sequential.of(new Linear(10, 4), new BatchNorm(4), new Linear(4, 1));
    Layer initial = architecture.get();
    run(
        Example.PARTIES,
        OPTIONS,
        (party, name) -> {
          JointTable table = party.align(columns(name, rows(100)));
          SparkModel model = party.model("shop", architecture, () -> initial);
          model.layer().children().get("0").freeze();
          party.trainEpoch(
              model, table, Tensor::mseLoss, Adam.of(model.layer().parameters(), 0.05), 50);
          Path saved = folder.resolve(name + ".shares");
          Shares.save(party.session(), model.layer().state(), saved);
          SparkModel loaded = party.model("bank", architecture);
          loaded
              .layer()
              .loadState(
                  Shares.load(party.session(), saved).tensors().entrySet().stream()
                      .collect(
                          Collectors.toMap(
                              Map.Entry::getKey, entry -> Tensor.of(entry.getValue()))));
          Layer plain = model.layer().reveal().eval();
          assertThat(change(initial, plain, "0.weight")).isLessThan(0x1p-16);
          assertThat(change(initial, plain, "2.weight")).isGreaterThan(0.01);
          assertThat(change(initial, plain, "1.running_var")).isGreaterThan(0.05);
          assertScores(
              party.revealScoresTo("bank", loaded, table, scores()),
              name.equals("bank"),
              plain,
              100);
        });
  }

  private static double change(Layer before, Layer after, String name) {
    return Arrays.stream(after.state().get(name).sub(before.state().get(name)).plain().toDoubles())
        .map(Math::abs)
        .max()
        .orElseThrow();
  }
}
