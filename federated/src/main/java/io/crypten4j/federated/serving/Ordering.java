package io.crypten4j.federated.serving;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.federated.internal.wire.ServingProposal;
import io.crypten4j.federated.internal.wire.ServingVote;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives every server the same batches: the first proposes, and each other says what it holds. */
final class Ordering {
  /** Idle servers still take turns, so that they notice a death or a wish to stop. */
  private static final Duration IDLE_TURN = Duration.ofMillis(200);

  private final Session mpc;
  private final Party first;
  private final QueryQueue queue;
  private final int batchSize;
  private final int batchValues;
  private final Deque<Query> agreed = new ArrayDeque<>();
  private final Supplier<Optional<String>> stopWish;
  private @Nullable String stoppedBy;

  /** The wish names a server that wants all to stop, which they then do at the next turn. */
  Ordering(
      Party first,
      QueryQueue queue,
      int batchSize,
      int batchValues,
      Supplier<Optional<String>> stopWish) {
    this.stopWish = stopWish;
    this.mpc = first.session();
    this.first = first;
    this.queue = queue;
    this.batchSize = batchSize;
    this.batchValues = batchValues;
  }

  /** The server that asked to stop, once all have heard it. */
  Optional<String> stoppedBy() {
    return Optional.ofNullable(stoppedBy);
  }

  /** Takes one turn. The batch may be empty. */
  List<Query> nextBatch() throws InterruptedException {
    List<Query> arrivals =
        first.isSelf()
            ? queue.takeArrivals(agreed.isEmpty() ? IDLE_TURN : Duration.ZERO)
            : List.of();
    ServingProposal proposal =
        ServingMessages.parse(
            ServingProposal.parser(),
            Purpose.of(
                "the clients and shapes of new queries, and any wish to stop",
                () -> mpc.revealFrom(first, () -> propose(arrivals))),
            first.name());
    if (!proposal.getStoppedBy().isEmpty()) {
      stoppedBy = proposal.getStoppedBy();
    }
    admit(
        first.isSelf()
            ? arrivals.stream().map(Optional::of).toList()
            : proposal.getArrivalsList().stream().map(queue::take).toList());
    // Only now, or a long batch would outlast the queries that arrived during it.
    queue.expire();
    List<Query> batch = new ArrayList<>();
    long values = 0;
    while (stoppedBy == null && !agreed.isEmpty() && batch.size() < proposal.getBatchSize()) {
      values += agreed.getFirst().values;
      if (values > batchValues && !batch.isEmpty()) {
        break;
      }
      batch.add(agreed.removeFirst());
    }
    return batch;
  }

  private byte[] propose(List<Query> arrivals) {
    return ServingProposal.newBuilder()
        .setStoppedBy(stopWish.get().orElse(""))
        .setBatchSize(batchSize)
        .addAllArrivals(arrivals.stream().map(query -> query.header).toList())
        .build()
        .toByteArray();
  }

  private void admit(List<Optional<Query>> proposed) {
    byte[] own =
        ServingVote.newBuilder()
            .setStoppedBy(stopWish.get().orElse(""))
            .addAllHeld(proposed.stream().map(Optional::isPresent).toList())
            .build()
            .toByteArray();
    List<Optional<Query>> left = new ArrayList<>(proposed);
    for (Party voter : mpc.parties()) {
      if (voter.rank() == first.rank()) {
        continue;
      }
      ServingVote vote =
          ServingMessages.parse(
              ServingVote.parser(),
              Purpose.of(
                  "which of the new queries a server holds, and any wish to stop",
                  () -> mpc.revealFrom(voter, () -> own)),
              voter.name());
      if (!vote.getStoppedBy().isEmpty()) {
        stoppedBy = vote.getStoppedBy();
      }
      if (vote.getHeldCount() != left.size()) {
        throw Announced.malformed(voter);
      }
      String reason = voter.name() + " does not hold this query, or holds it with other shapes";
      for (int i = 0; i < left.size(); i++) {
        if (!vote.getHeld(i)) {
          left.set(i, Optional.empty())
              .ifPresent(query -> queue.refuse(query, Status.ABORTED.withDescription(reason)));
        }
      }
    }
    left.forEach(query -> query.ifPresent(agreed::addLast));
  }
}
