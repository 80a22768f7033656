package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.stock.Stock;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One party's side of timing a workload. A run's time is that of the slowest party. */
final class Measurement {
  private static final double WARM_UP_SLICE_SECONDS = 1.5;
  private static final double QUIET_COMPILER_SHARE = 0.04;
  private static final double TIMED_SECONDS = 2;
  private static final int MIN_TIMED_RUNS = 3;

  /** The counts are those of a warm run, and the error is measured at the first party only. */
  record Result(double seconds, double firstSeconds, Cost cost, Accuracy accuracy) {}

  private record Run(double seconds, Cost cost, List<Tensor> outputs) {}

  private final Session mpc;
  private final Workload workload;
  private final Stock stock;
  private final List<Tensor> inputs;
  private final Tensor barrier;

  Measurement(Session mpc, Workload workload, Stock stock) {
    this.stock = stock;
    this.mpc = mpc;
    this.workload = workload;
    inputs = workload.share(mpc);
    barrier = Tensor.secret(mpc.party(0), () -> PlainTensor.scalar(0));
  }

  Result measure(double maxWarmUpSeconds) {
    double first = run().seconds();
    warmUp(maxWarmUpSeconds);
    List<Double> times = new ArrayList<>();
    for (double total = 0; ; ) {
      Run run = run();
      times.add(run.seconds());
      total += run.seconds();
      if (times.size() >= MIN_TIMED_RUNS && total >= TIMED_SECONDS) {
        Collections.sort(times);
        return new Result(times.get(times.size() / 2), first, run.cost(), accuracy(run.outputs()));
      }
    }
  }

  /**
   * Runs until the parties' JIT compilers have gone quiet, since they compete for the same cores.
   */
  private void warmUp(double maxSeconds) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    for (double total = 0; total < maxSeconds; ) {
      long compiledBefore = compiler.getTotalCompilationTime();
      double slice = 0;
      while (slice < WARM_UP_SLICE_SECONDS) {
        slice += run().seconds();
      }
      total += slice;
      if ((double) largest(compiler.getTotalCompilationTime() - compiledBefore) / 1e3
          < QUIET_COMPILER_SHARE * slice) {
        return;
      }
    }
  }

  /** The largest of the parties' numbers, so that all decide alike. */
  private long largest(long own) {
    long largest = own;
    for (Party party : mpc.parties()) {
      byte[] heard =
          mpc.revealFrom(party, () -> ByteBuffer.allocate(Long.BYTES).putLong(own).array());
      largest = Math.max(largest, ByteBuffer.wrap(heard).getLong());
    }
    return largest;
  }

  /**
   * Without a stock, the dealer hears of a run only once its clock has started, so all of its work
   * is timed.
   */
  private Run run() {
    List<Tensor> fresh = workload.fresh(inputs);
    stock.awaitRefill();
    barrier.reveal();
    Cost before = mpc.cost();
    return stock.use(
        () -> {
          List<Tensor> outputs = workload.run().apply(fresh);
          mpc.sync();
          Cost cost = mpc.cost().since(before);
          return new Run((double) largest(cost.elapsed().toNanos()) / 1e9, cost, outputs);
        });
  }

  private Accuracy accuracy(List<Tensor> outputs) {
    List<Tensor> got = revealToFirst(outputs);
    List<Tensor> plainInputs = revealToFirst(inputs);
    return Accuracy.of(workload, got, got.isEmpty() ? got : workload.run().apply(plainInputs));
  }

  private List<Tensor> revealToFirst(List<Tensor> secrets) {
    return secrets.stream()
        .flatMap(secret -> secret.revealTo(mpc.party(0)).stream())
        .map(Tensor::of)
        .toList();
  }
}
