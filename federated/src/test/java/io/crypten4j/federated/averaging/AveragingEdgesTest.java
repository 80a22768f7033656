package io.crypten4j.federated.averaging;

import static io.crypten4j.federated.averaging.Federation.LONG;
import static io.crypten4j.federated.averaging.Federation.assertRefused;
import static io.crypten4j.federated.averaging.Federation.attempt;
import static io.crypten4j.federated.averaging.Federation.plan;
import static io.crypten4j.federated.averaging.Federation.stepping;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingCoordinatorGrpc;
import io.crypten4j.federated.internal.wire.AveragingEmpty;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingOpening;
import io.crypten4j.federated.internal.wire.AveragingOrder;
import io.crypten4j.federated.internal.wire.AveragingProgress;
import io.crypten4j.federated.internal.wire.AveragingShare;
import io.crypten4j.federated.internal.wire.AveragingWeights;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages that are too large or slow, and files from an earlier job. */
@Timeout(120)
@Tag("long")
class AveragingEdgesTest {
  @TempDir Path folder;

  @Test
  void anOversizedUpdateIsRefusedAndCostsNoTurn() {
    try (var job = new Federation(folder, plan(), "a", "b")) {
      AveragingAttempt now = attempt(1, 1);
      AveragingOpening opening =
          AveragingOpening.newBuilder().setAttempt(now).addSelected("a").build();
      var asHub = job.aggregatorsAs("hub").get(0);
      asHub.call(stub -> stub.open(opening));
      var asA = job.aggregatorsAs("a").get(0);
      AveragingShare tooLong = Sharing.split(now, new long[6], 2).get(0);
      AveragingShare farTooLong = Sharing.split(now, new long[1 << 17], 2).get(0);
      assertRefused(Status.Code.INVALID_ARGUMENT, () -> asA.callOnce(LONG, s -> s.submit(tooLong)));
      assertRefused(
          Status.Code.RESOURCE_EXHAUSTED, () -> asA.callOnce(LONG, s -> s.submit(farTooLong)));

      AveragingShare right = Sharing.split(now, new long[5], 2).get(0);
      asA.call(stub -> stub.submit(right));
      assertThat(asHub.call(stub -> stub.inspect(Calls.EMPTY)).getSet().getSharingIdsMap())
          .isEqualTo(Map.of("a", right.getSharingId()));
    }
  }

  @Test
  void aNewCoordinatorDoesNotTakeAnEarlierJobsSumForItsOwn() throws Exception {
    try (var job = new Federation(folder, plan(), "a", "b")) {
      for (var run :
          List.of(
              job.coordinate(),
              job.participate("a", stepping(1)),
              job.participate("b", stepping(3)))) {
        run.get();
      }
      Files.delete(folder.resolve("hub"));
      assertThatThrownBy(job.coordinate()::get)
          .hasCauseInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("left has already begun this job");
      assertThat(job.results).hasSize(1);
      assertThat(folder.resolve("hub")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"left", "right"})
  void aJobOfVersion1ThatStoppedWhileItOpenedARoundGoesOn(String ahead) throws Exception {
    Plan plan = plan().withRounds(3).withMetrics("loss");
    for (String name : plan.aggregators()) {
      var opening =
          AveragingOpening.newBuilder().setAttempt(attempt(name.equals(ahead) ? 2 : 1, 1));
      // As in version 1, it has no cohorts.
      new StateFile(folder.resolve(name + plan.minimum()), name, plan)
          .write(AveragingLedger.newBuilder().setOpening(opening).build());
    }
    AveragingWeights first = plan.codec().pack(Federation.ZEROS);
    new StateFile(folder.resolve("hub"), "hub", plan)
        .write(AveragingProgress.newBuilder().setFinishedRounds(1).setWeights(first).build());
    try (var job = new Federation(folder, plan, "a", "b")) {
      for (var run :
          List.of(
              job.coordinate(),
              job.participate("a", stepping(1).andThen(update -> update.withMetric("loss", 8))),
              job.participate("b", stepping(3).andThen(update -> update.withMetric("loss", 4))))) {
        assertThat(Federation.values(run.get())).containsExactly(5, -5);
      }
      assertThat(job.results)
          .extracting(RoundResult::measured)
          .containsExactly(List.of(), List.of());
      assertThat(job.results).extracting(RoundResult::metrics).containsOnly(Map.of());
    }
  }

  @Test
  void theCoordinatorStaysUntilASlowParticipantHasTheFinalWeights() throws Exception {
    Map<String, Tensor> large = Map.of("w", Tensor.zeros(1 << 21));
    Plan plan =
        Plan.of("test", large, "hub", List.of("left", "right"))
            .withMinimum(2)
            .withTiming(Federation.TIMING);
    try (var job = new Federation(folder, plan, "a", "b")) {
      AveragingWeights last = job.plan.codec().pack(large);
      new StateFile(folder.resolve("hub"), "hub", job.plan)
          .write(AveragingProgress.newBuilder().setFinishedRounds(1).setWeights(last).build());
      var hub = job.coordinate();
      var b = job.participate("b", stepping(1));
      var asA = job.hubAs("a");
      asA.call(stub -> stub.rendezvous(Calls.EMPTY));
      while (asA.call(s -> s.heartbeat(Calls.EMPTY)).getState() != AveragingOrder.State.FINISHED) {
        Deadline.pause(Duration.ofMillis(10));
      }
      ClientCall<AveragingEmpty, AveragingWeights> call =
          asA.call(
              stub ->
                  stub.getChannel()
                      .newCall(AveragingCoordinatorGrpc.getResultMethod(), CallOptions.DEFAULT));
      Download download = new Download();
      call.start(download, new Metadata());
      call.sendMessage(Calls.EMPTY);
      call.halfClose();
      b.get();
      try {
        hub.get(5, TimeUnit.SECONDS);
      } catch (TimeoutException e) {
        // It waits for the weights to be read, unless they all fit into buffers.
      }
      call.request(1);
      assertThat(download.bytes.get()).isEqualTo(last.getValues().size());
      assertThat(hub.get()).containsOnlyKeys("w");
    }
  }

  @Test
  void aSecondCopyOfAServerFailsAtThePortAndNeverReadsTheFile() throws Exception {
    try (var job = new Federation(folder, plan(), "a", "b")) {
      Path file = Files.writeString(folder.resolve("hub"), "reading this would fail");
      Roster roster = job.keys.roster();
      assertThatThrownBy(() -> Aggregator.start(roster, job.keys.key("left"), job.plan, file))
          .hasMessageContaining("left cannot listen");
      try (AttestedServer unused =
          AttestedServer.start(roster, job.keys.key("hub"), "job", 1 << 16)) {
        assertThatThrownBy(job.coordinate()::get).hasMessageContaining("hub cannot listen");
      }
      assertThat(file).hasContent("reading this would fail");
    }
  }

  @Test
  void aPlanCanDemandOtherCode() {
    try (var job = new Federation(folder, plan().withCode("0".repeat(64)), "a", "b")) {
      assertThatThrownBy(job.coordinate()::get)
          .hasCauseInstanceOf(AttestationException.class)
          .hasMessageContaining("other code");
    }
  }

  private static final class Download extends ClientCall.Listener<AveragingWeights> {
    final CompletableFuture<Integer> bytes = new CompletableFuture<>();

    @Override
    public void onMessage(AveragingWeights weights) {
      bytes.complete(weights.getValues().size());
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      bytes.completeExceptionally(status.asException());
    }
  }
}
