package io.crypten4j.benchmarks.jmh;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.HiddenMatches;
import io.crypten4j.data.Matches;
import io.crypten4j.data.PrivateJoin;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One whole private join in a cold JVM, with every owner in it. All hold half of each one's ids.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xmx3g", "-XX:+UseParallelGC"})
@State(Scope.Benchmark)
public class PrivateJoinBenchmark {
  @Param("100000")
  public int ids;

  @Param("2")
  public int owners;

  /** What each owner but the first brings to the hidden join. */
  @Param("1")
  public int columns;

  @Benchmark
  public void join() {
    Session.local(
        IntStream.range(0, owners).mapToObj(rank -> "owner" + rank).toList(),
        mpc -> {
          Matches matches = PrivateJoin.revealMatches(mpc, this::idsOf);
          if (matches.size() != ids / 2
              || Arrays.stream(matches.rows(mpc.self())).anyMatch(row -> row >= ids / 2)) {
            throw new IllegalStateException("the join found other rows than the common ones");
          }
        });
  }

  @Benchmark
  public void hiddenJoin() {
    Session.local(
        IntStream.range(0, owners).mapToObj(rank -> "owner" + rank).toList(),
        mpc -> {
          HiddenMatches join =
              PrivateJoin.hideMatches(
                  mpc.party(0), this::idsOf, me -> Tensor.ones(ids, columns).plain());
          if ((long) join.columns(mpc.party(1)).sum().reveal().item()
              != (long) (ids / 2) * columns) {
            throw new IllegalStateException("the join found other rows than the common ones");
          }
        });
  }

  private List<String> idsOf(Party owner) {
    return IntStream.range(0, ids)
        .mapToObj(row -> (row < ids / 2 ? "common" : owner.name()) + "-" + row)
        .toList();
  }
}
