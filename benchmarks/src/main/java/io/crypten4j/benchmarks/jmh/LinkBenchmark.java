package io.crypten4j.benchmarks.jmh;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.TlsNetwork;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One round between two members over TLS on loopback, with no computing: the least that a round of
 * this many words a side can cost.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xmx1g", "-XX:+UseParallelGC"})
@State(Scope.Benchmark)
public class LinkBenchmark {
  private static final int ROUNDS = 50;

  @Param({"1", "1000000"})
  public int words;

  private final ExecutorService other = Executors.newSingleThreadExecutor();
  private final List<Communicator> members = new ArrayList<>();

  @Setup
  public void open() {
    LoopbackCluster keys = LoopbackCluster.create(List.of("a", "b"), null);
    CompletableFuture<Communicator> second =
        CompletableFuture.supplyAsync(() -> connect(keys, "b"), other);
    members.add(connect(keys, "a"));
    members.add(second.join());
  }

  private static Communicator connect(LoopbackCluster keys, String name) {
    Job job = Job.of("link", List.of("a", "b"));
    return TlsNetwork.connect(keys.cluster(), keys.key(name), job, NetworkOptions.defaults());
  }

  @TearDown
  public void close() {
    other.execute(members.get(1)::close);
    members.get(0).close();
    other.shutdown();
  }

  @Benchmark
  @OperationsPerInvocation(ROUNDS)
  public void round() {
    CompletableFuture<Void> second =
        CompletableFuture.runAsync(() -> exchange(members.get(1).link("a")), other);
    exchange(members.get(0).link("b"));
    second.join();
  }

  private void exchange(Link link) {
    long[] buffer = new long[words];
    for (int round = 0; round < ROUNDS; round++) {
      link.send(buffer, 0, words);
      link.flush();
      link.receive(buffer, 0, words);
    }
  }
}
