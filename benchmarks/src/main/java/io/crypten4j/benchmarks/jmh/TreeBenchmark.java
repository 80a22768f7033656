package io.crypten4j.benchmarks.jmh;

import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingListener;
import io.crypten4j.data.TrainingOptions;
import java.io.IOException;
import java.util.ArrayList;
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
 * A whole training of two trees in a cold JVM, with both owners and the dealer in it. It prints the
 * cost up to the end of the first tree, which includes all that is done once, and that of the
 * second.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xmx6g", "-XX:+UseParallelGC"})
@State(Scope.Benchmark)
public class TreeBenchmark {
  private static final double HOLDOUT = 0.01;

  /** To train on. A few more are held out. */
  @Param({"10000", "100000"})
  public int rows;

  @Param("40")
  public int columns;

  @Param("5")
  public int depth;

  private List<Table> tables = List.of();

  @Setup
  public void makeTables() throws IOException {
    tables = MadeUpTables.of((int) Math.round(rows / (1 - HOLDOUT)), columns);
  }

  @Benchmark
  public void twoTrees() {
    TrainingOptions options =
        TrainingOptions.of("id", "y").withDepth(depth).withEpochs(2).withHoldout(HOLDOUT);
    Session.local(MadeUpTables.OWNERS, mpc -> train(mpc, options));
  }

  private void train(Session mpc, TrainingOptions options) {
    List<Cost> afterEach = new ArrayList<>();
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void epochsDone(int done, int total) {
            afterEach.add(mpc.cost());
          }
        };
    Summary summary =
        JointTraining.trainRevealingScore(
                mpc, me -> tables.get(me.rank()), options.withListener(listener))
            .summary();
    if (summary.isNoBetterThanGuessing()) {
      throw new IllegalStateException("the trees learnt nothing");
    }
    if (mpc.self().rank() == 0) {
      System.out.println("\nup to the first tree: " + afterEach.get(1));
      System.out.println("the second tree: " + afterEach.get(2).since(afterEach.get(1)));
    }
  }
}
