package io.crypten4j.benchmarks.jmh;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Operations on shares between two parties and a dealer, in memory: the protocols without the
 * network.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xmx2g", "-XX:+UseParallelGC", "--add-modules=jdk.incubator.vector"})
@State(Scope.Benchmark)
public class ShareBenchmark {
  @Param({"1", "100000"})
  public int size;

  private final ExecutorService others = Executors.newFixedThreadPool(2);
  private final List<ArithmeticSharedTensor> shares = new ArrayList<>();

  @Setup
  public void open() {
    List<Communicator> members = InMemoryNetwork.connect(List.of("a", "b", "dealer"));
    others.execute(() -> Dealer.serve(members.get(2)));
    CompletableFuture<ArithmeticSharedTensor> second =
        CompletableFuture.supplyAsync(() -> share(members.get(1)), others);
    shares.add(share(members.get(0)));
    shares.add(second.join());
  }

  private ArithmeticSharedTensor share(Communicator member) {
    Session mpc = Session.over(member, Settings.defaults());
    return mpc.share(
        mpc.party(0), () -> PlainTensor.of(new Random(1).doubles(size, 0.5, 4).toArray()));
  }

  @TearDown
  public void close() {
    atBoth(x -> x.session().close());
    others.shutdown();
  }

  @Benchmark
  public void add() {
    time(x -> x.add(x));
  }

  @Benchmark
  public void mul() {
    time(x -> x.mul(x));
  }

  @Benchmark
  public void relu() {
    time(ArithmeticSharedTensor::relu);
  }

  @Benchmark
  public void exp() {
    time(ArithmeticSharedTensor::exp);
  }

  @Benchmark
  public void reciprocal() {
    time(ArithmeticSharedTensor::reciprocal);
  }

  @Benchmark
  public void toBinaryAndBack() {
    time(x -> x.toBinary().toArithmetic());
  }

  /** The negation makes a share that has never been opened. */
  private void time(Consumer<ArithmeticSharedTensor> operation) {
    atBoth(
        x -> {
          operation.accept(x.neg());
          x.session().sync();
        });
  }

  private void atBoth(Consumer<ArithmeticSharedTensor> program) {
    CompletableFuture<Void> second =
        CompletableFuture.runAsync(() -> program.accept(shares.get(1)), others);
    program.accept(shares.get(0));
    second.join();
  }
}
