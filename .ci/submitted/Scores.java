import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.spark.Columns;
import io.crypten4j.spark.JointTable;
import io.crypten4j.spark.SparkModel;
import io.crypten4j.spark.SparkOptions;
import io.crypten4j.spark.SparkParty;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The bank gets max(0, 2 income - spend + 0.5) of each customer. The shop has the weights. */
public final class Scores {
  private static final Settings PATIENT =
      Settings.defaults()
          .withNetwork(NetworkOptions.defaults().withConnectTimeout(Duration.ofMinutes(5)));

  /** Takes the member's name. The dealer starts first, and makes the keys. */
  public static void main(String[] arguments) throws IOException {
    if (arguments[0].equals("dealer")) {
      deal();
    } else {
      score(arguments[0]);
    }
  }

  private static void deal() {
    LoopbackCluster local = LoopbackCluster.create(List.of("bank", "shop"), "dealer");
    local.writeTo(Path.of("."));
    try (Dealer dealer = Dealer.listen(local.cluster(), local.key("dealer"), PATIENT)) {
      System.out.println("the dealer listens");
      dealer.serveAll();
    }
  }

  private static void score(String name) throws IOException {
    Cluster cluster = Cluster.read(Path.of("cluster.conf"));
    Path key = Path.of(name + ".key").toAbsolutePath();
    SparkOptions options = SparkOptions.ofPartitions(2).withSettings(PATIENT);
    try (SparkSession spark = SparkSession.builder().getOrCreate();
        SparkParty party = SparkParty.connect(spark, cluster, key, "job", options)) {
      Dataset<Row> rows = spark.range(1000).selectExpr("id", "id % 7 as income", "id % 5 as spend");
      JointTable table =
          party.align(Columns.of(rows, "id", name.equals("bank") ? "income" : "spend"));
      SparkModel model = party.model("shop", Scores::architecture, Scores::trained);
      party
          .revealScoresTo("bank", model, table, Path.of("scores").toUri().toString())
          .map(scores -> scores.join(rows, "id"))
          .map(all -> all.where("abs(output[0] - greatest(0, 2 * income - spend + 0.5)) < 0.001"))
          .ifPresent(right -> System.out.println(right.count() + " scores are right"));
    }
  }

  private static Layer architecture() {
    return Sequential.of(new Linear(2, 1), Tensor::relu);
  }

  private static Layer trained() {
    Layer model = architecture();
    model.loadState(
        Map.of(
            "0.weight",
            Tensor.of(new double[][] {{2, -1}}),
            "0.bias",
            Tensor.of(new double[] {0.5})));
    return model;
  }
}
