package io.crypten4j.benchmarks.jmh;

import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.data.Coefficient;
import io.crypten4j.data.Family;
import io.crypten4j.data.JointRegression;
import io.crypten4j.data.RegressionOptions;
import io.crypten4j.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One whole logistic regression in a cold JVM, with both owners and the dealer in it. The columns
 * are correlated, and about one row in five has the event. It prints the rounds and the bytes.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xmx3g", "-XX:+UseParallelGC"})
@State(Scope.Benchmark)
public class RegressionBenchmark {
  @Param({"10000", "100000"})
  public int rows;

  @Param("40")
  public int columns;

  private final Map<String, Table> tables = new LinkedHashMap<>();

  @Setup
  public void makeTables() throws IOException {
    Random random = new Random(0);
    List<StringBuilder> texts = List.of(new StringBuilder("id,y"), new StringBuilder("id"));
    for (int column = 0; column < columns; column++) {
      texts.get(column % 2).append(",x").append(column);
    }
    for (int row = 0; row < rows; row++) {
      double common = random.nextGaussian();
      double[] cells =
          DoubleStream.generate(() -> common + random.nextGaussian()).limit(columns).toArray();
      double logOdds = cells[0] - cells[1] + Arrays.stream(cells).sum() / columns - 2;
      texts
          .get(0)
          .append('\n')
          .append(row)
          .append(random.nextDouble() < 1 / (1 + Math.exp(-logOdds)) ? ",1" : ",0");
      texts.get(1).append('\n').append(row);
      for (int column = 0; column < columns; column++) {
        texts.get(column % 2).append(',').append(Math.round(1000 * cells[column]));
      }
    }
    for (StringBuilder text : texts) {
      Path file = Files.writeString(Files.createTempFile("regression", ".csv"), text);
      tables.put("owner" + tables.size(), Table.read(file, "id"));
      Files.delete(file);
    }
  }

  @Benchmark
  public void logistic() {
    RegressionOptions options = RegressionOptions.of("id", "y", Family.LOGISTIC);
    Session.local(
        List.copyOf(tables.keySet()),
        mpc ->
            JointRegression.revealTo(
                    mpc, "owner0", me -> Objects.requireNonNull(tables.get(me.name())), options)
                .ifPresent(fit -> report(fit.get("x0"), mpc.cost())));
  }

  private void report(Coefficient first, Cost cost) {
    if (Math.abs(first.estimate() - (1 + 1.0 / columns) / 1000) > 5 * first.stdError()) {
      throw new IllegalStateException("the regression missed the true coefficient");
    }
    System.out.printf(
        "%d rounds, %d bytes between the parties, %d from the dealer%n",
        cost.rounds(), cost.bytes(), cost.dealerBytes());
  }
}
