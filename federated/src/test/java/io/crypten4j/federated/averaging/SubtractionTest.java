package io.crypten4j.federated.averaging;

import static io.crypten4j.federated.averaging.Federation.attempt;
import static io.crypten4j.federated.averaging.Federation.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingChunk;
import io.crypten4j.federated.internal.wire.AveragingCoordinatorGrpc.AveragingCoordinatorImplBase;
import io.crypten4j.federated.internal.wire.AveragingEmpty;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingOpening;
import io.crypten4j.federated.internal.wire.AveragingSet;
import io.crypten4j.federated.internal.wire.AveragingShare;
import io.grpc.stub.StreamObserver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator that keeps all that it receives, from participants whose data never changes. */
@Timeout(120)
@Tag("long")
class SubtractionTest {
  private static final int WEIGHTS = 4096;
  private static final List<String> ALL = List.of("a", "b", "c", "d", "e");
  private static final List<String> FOUR = ALL.subList(0, 4);
  private static final List<String> THREE = ALL.subList(0, 3);
  private static final Plan PLAN =
      Plan.of("test", Map.of("w", Tensor.zeros(WEIGHTS)), "hub", List.of("left", "right"))
          .withRounds(4)
          .withMetrics("loss")
          .withTiming(Federation.TIMING);
  private static final long[] COUNTS = {137, 59, 211, 83, 17};
  private static final double[] LOSSES = {0.5, 1.25, 2, 7.75, 3};

  @TempDir Path folder;

  @Test
  void whatIsWithheldWouldGiveADropoutAway() {
    View view = run("one", COUNTS, LOSSES, List.of(FOUR, THREE));
    int count = PLAN.codec().weightWords() - 1;
    long ofFour = view.sums.get(0)[count];
    long ofThree = view.sums.get(1)[count];
    assertThat(ofFour - ofThree).isEqualTo(COUNTS[3]);

    assertThat(view.results.get(1).metrics()).isEmpty();
    double withheld = firstLoss(run("other", COUNTS, LOSSES, List.of(THREE)));
    assertThat(
            ((double) ofFour * firstLoss(view) - (double) ofThree * withheld) / (double) COUNTS[3])
        .isCloseTo(LOSSES[3], within(1e-6));
  }

  private static double firstLoss(View view) {
    return view.results.get(0).metrics().getOrDefault("loss", Double.NaN);
  }

  @Test
  void otherCountsAndMetricsLookTheSameThroughDropoutsJoinsAndRestarts() {
    List<List<String>> sets = List.of(FOUR, THREE, ALL, List.of("a", "b", "c", "e"));
    long[] otherCounts = Arrays.stream(COUNTS).map(count -> 1009 * count).toArray();
    double[] otherLosses = {0.5 + 83 / 16.0, 1.25, 2, 7.75 - 137 / 16.0, 99};
    View one = run("one", COUNTS, LOSSES, sets);
    View other = run("other", otherCounts, otherLosses, sets);

    assertThat(other.chunks).isNotEmpty().isEqualTo(one.chunks);
    for (int round = 0; round < sets.size(); round++) {
      RoundResult result = one.results.get(round);
      RoundResult twin = other.results.get(round);
      assertThat(values(twin.weights())).isEqualTo(values(result.weights()));
      assertThat(twin.metrics()).isEqualTo(result.metrics());
      assertThat(twin.measured()).isEqualTo(round % 2 == 0 ? FOUR : List.of());
    }
    // Beyond the means that they add up to, the shares are noise.
    assertThat(one.shares).doesNotHaveDuplicates();
    for (ByteString share : one.shares) {
      long[] words = Arrays.copyOf(WordShares.words(share), WEIGHTS);
      for (int bit = 0; bit < Long.SIZE; bit++) {
        long mask = 1L << bit;
        assertThat(Arrays.stream(words).filter(word -> (word & mask) != 0).count())
            .isBetween(1700L, 2400L);
      }
    }
  }

  private View run(String name, long[] counts, double[] losses, List<List<String>> sets) {
    Path files = folder.resolve(name);
    try (var job = new Federation(files, PLAN, ALL.toArray(String[]::new))) {
      var aggregators = job.aggregatorsAs("hub");
      View view = new View(new MeanCollector(PLAN, aggregators));
      try (AttestedServer unused =
          AttestedServer.start(job.keys.roster(), job.keys.key("hub"), PLAN.job(), 1 << 20, view)) {
        for (List<String> set : sets) {
          AveragingAttempt now = attempt(view.results.size() + 1, 1);
          var opening = AveragingOpening.newBuilder().setAttempt(now).addAllSelected(ALL).build();
          aggregators.forEach(aggregator -> aggregator.call(stub -> stub.open(opening)));
          AveragingSet.Builder sealed = AveragingSet.newBuilder().setAttempt(now);
          for (String who : set) {
            int i = ALL.indexOf(who);
            Update update = Update.of(weights(i), counts[i]).withMetric("loss", losses[i]);
            sealed.putSharingIds(who, submit(job, who, now, update));
          }
          aggregators.forEach(aggregator -> aggregator.call(stub -> stub.seal(sealed.build())));
          var measured = aggregators.get(0).call(s -> s.inspect(Calls.EMPTY)).getMeasuredList();
          RoundResult result = view.collect(now, set, measured);
          job.restart("left", PLAN);
          RoundResult again = view.collect(now, set, measured);
          assertThat(values(again.weights())).isEqualTo(values(result.weights()));
          view.results.add(result);
          view.sums.add(sumOnDisk(files));
        }
      }
      return view;
    }
  }

  /** A quarter are the same at everyone, as frozen weights are. */
  private static Map<String, Tensor> weights(int participant) {
    double[] values = new Random(participant).doubles(WEIGHTS, -1, 1).toArray();
    System.arraycopy(new Random(99).doubles(WEIGHTS, -9, 9).toArray(), 0, values, 0, WEIGHTS / 4);
    return Map.of("w", Tensor.of(values));
  }

  private static ByteString submit(
      Federation job, String who, AveragingAttempt now, Update update) {
    List<AveragingShare> shares = Sharing.split(now, PLAN.codec().encode(update, ALL.size()), 2);
    var aggregators = job.aggregatorsAs(who);
    aggregators.get(0).call(stub -> stub.submit(shares.get(0)));
    aggregators.get(1).call(stub -> stub.submit(shares.get(1)));
    return shares.get(0).getSharingId();
  }

  private static long[] sumOnDisk(Path files) {
    long[] sum = new long[PLAN.codec().words()];
    for (String name : PLAN.aggregators()) {
      StateFile file = new StateFile(files.resolve(name + PLAN.minimum()), name, PLAN);
      WordShares.add(sum, file.read(AveragingLedger.parser()).orElseThrow().getSum().getWords());
    }
    return sum;
  }

  private static final class View extends AveragingCoordinatorImplBase {
    final Map<String, ByteString> chunks = new ConcurrentHashMap<>();
    final List<ByteString> shares = new ArrayList<>();
    final List<RoundResult> results = new ArrayList<>();

    /** Not received: they are read from the aggregators' files. */
    final List<long[]> sums = new ArrayList<>();

    private final MeanCollector collector;

    View(MeanCollector collector) {
      this.collector = collector;
    }

    RoundResult collect(AveragingAttempt attempt, List<String> set, List<String> measured) {
      List<ByteString> received = collector.collect(attempt);
      shares.addAll(received);
      return PLAN.codec().decode(attempt.getRound(), set, measured, received).orElseThrow();
    }

    @Override
    public void relay(AveragingChunk chunk, StreamObserver<AveragingEmpty> reply) {
      chunks.merge(AttestedServer.caller(), chunk.getData(), ByteString::concat);
      Calls.acknowledge(
          PLAN.aggregators(), reply, () -> collector.deliver(AttestedServer.caller(), chunk));
    }
  }
}
