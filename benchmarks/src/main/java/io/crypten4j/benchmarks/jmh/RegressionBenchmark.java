package io.crypten4j.benchmarks.jmh;

import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.data.Coefficient;
import io.crypten4j.data.Family;
import io.crypten4j.data.JointRegression;
import io.crypten4j.data.RegressionOptions;
import io.crypten4j.data.Table;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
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
 * One whole logistic regression in a cold JVM, with both owners and the dealer in it. It prints the
 * rounds and the bytes.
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

  private List<Table> tables = List.of();

  @Setup
  public void makeTables() throws IOException {
    tables = MadeUpTables.of(rows, columns);
  }

  @Benchmark
  public void logistic() {
    RegressionOptions options = RegressionOptions.of("id", "y", Family.LOGISTIC);
    Session.local(
        MadeUpTables.OWNERS,
        mpc ->
            JointRegression.revealTo(mpc, "owner0", me -> tables.get(me.rank()), options)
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
