package io.crypten4j.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;

/** A table whose cells follow from its ids, a model for it, and what one machine makes of them. */
final class Example {
  static final List<String> PARTIES = List.of("bank", "shop");
  static final String[] BANK = {"x0", "x1", "x2", "x3", "x4"};
  static final String[] SHOP = {"x5", "x6", "x7", "x8", "x9"};
  static final int PARTITIONS = 2;
  static final Settings PATIENT =
      Settings.defaults()
          .withNetwork(
              NetworkOptions.defaults()
                  .withConnectTimeout(Duration.ofMinutes(10))
                  .withSilenceTimeout(Duration.ofMinutes(5)));

  private static final int FEATURES = 10;
  private static final int[] PRIMES = {2003, 2011, 2017, 2027, 2029, 2039, 2053, 2063, 2069, 2081};

  private Example() {}

  static double cell(long id, int column) {
    return (id * (601 + 97 * column) % PRIMES[column] - 1000) / 1024.0;
  }

  static double label(long id) {
    return cell(id, 0) - cell(id, 7);
  }

  /** The columns id, x0 to x9, and y. */
  static Dataset<Row> rows(Dataset<?> ids) {
    List<Column> columns = new ArrayList<>(List.of(col("id")));
    for (int i = 0; i < FEATURES; i++) {
      columns.add(
          expr("(id * %d %% %d - 1000) / 1024d".formatted(601 + 97 * i, PRIMES[i])).as("x" + i));
    }
    return ids.select(columns.toArray(Column[]::new)).withColumn("y", expr("x0 - x7"));
  }

  static PlainTensor features(long[] ids) {
    double[] cells = new double[ids.length * FEATURES];
    Arrays.setAll(cells, i -> cell(ids[i / FEATURES], i % FEATURES));
    return PlainTensor.of(cells, Shape.of(ids.length, FEATURES));
  }

  static Layer network(long seed, Layer last) {
    Random random = new Random(seed);
    return Sequential.of(
        new Linear(FEATURES, 16, random), Tensor::relu, new Linear(16, 1, random), last);
  }

  static Layer network() {
    return network(1, x -> x);
  }

  static Optimizer optimizer(Layer model) {
    return Sgd.of(model.parameters(), 0.05, 0.9);
  }

  static double[] weights(Layer plain) {
    return plain.state().values().stream()
        .flatMapToDouble(value -> Arrays.stream(value.plain().toDoubles()))
        .toArray();
  }

  /** The scores of the ids from 0, by one session without Spark. */
  static double[] scoresOnOneMachine(int rows) {
    return Session.localResults(
            PARTIES,
            Settings.defaults(),
            mpc -> {
              Layer model = network().secret(mpc.party("shop"));
              double[] scores = new double[rows];
              for (int start = 0; start < rows; start += 10_000) {
                long[] ids = LongStream.range(start, Math.min(rows, start + 10_000)).toArray();
                Tensor x = Tensor.secret(mpc.party("bank"), () -> features(ids));
                System.arraycopy(
                    Tensor.noGrad(() -> model.forward(x)).reveal().toDoubles(),
                    0,
                    scores,
                    start,
                    ids.length);
              }
              return scores;
            })
        .get("bank");
  }

  /** The weights after training on the same batches, by one session without Spark. */
  static double[] weightsOnOneMachine(int rows, int batchSize, int epochs) {
    List<long[]> batches = batches(rows, batchSize);
    return Session.localResults(
            PARTIES,
            Settings.defaults(),
            mpc -> {
              Layer model = network().secret(mpc.party("shop"));
              Optimizer optimizer = optimizer(model);
              for (int step = 0; step < epochs * batches.size(); step++) {
                long[] ids = batches.get(step % batches.size());
                Tensor x = Tensor.secret(mpc.party("bank"), () -> features(ids));
                Tensor y =
                    Tensor.secret(
                        mpc.party("bank"),
                        () ->
                            PlainTensor.of(
                                Arrays.stream(ids).mapToDouble(Example::label).toArray(),
                                Shape.of(ids.length, 1)));
                optimizer.zeroGrad();
                model.forward(x).mseLoss(y).backward();
                optimizer.step();
              }
              return weights(model.reveal());
            })
        .get("bank");
  }

  private static List<long[]> batches(int rows, int batchSize) {
    int steps = (rows + batchSize - 1) / batchSize;
    List<List<Long>> batches =
        IntStream.range(0, steps).<List<Long>>mapToObj(step -> new ArrayList<>()).toList();
    for (int i = 0; i < PARTITIONS; i++) {
      int partition = i;
      List<Long> ids =
          LongStream.range(0, rows)
              .boxed()
              .filter(id -> Math.floorMod(text(id).hashCode(), PARTITIONS) == partition)
              .sorted(Comparator.comparingLong(id -> XXH64.hashUTF8String(text(id), 42)))
              .toList();
      for (int step = 0, start = 0; step < steps; step++) {
        int count = ids.size() / steps + (step < ids.size() % steps ? 1 : 0);
        batches.get(step).addAll(ids.subList(start, start + count));
        start += count;
      }
    }
    return batches.stream().map(ids -> ids.stream().mapToLong(Long::longValue).toArray()).toList();
  }

  private static UTF8String text(long id) {
    return UTF8String.fromString(String.valueOf(id));
  }
}
