package io.crypten4j.federated.serving;

import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingHeader;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One query at one server. Its {@link QueryQueue} guards all that changes. */
final class Query {
  enum Stage {
    /** Only this server is known to hold it. */
    ARRIVED,
    /** The servers are ordering or running it, so that one alone cannot drop it. */
    TAKEN,
    FINISHED
  }

  final ServingHeader header;
  final int values;
  final CompletableFuture<ServingAnswer> answer = new CompletableFuture<>();
  List<long[]> shares;
  Stage stage = Stage.ARRIVED;
  long sinceNanos = System.nanoTime();
  boolean withdrawn;

  Query(ServingHeader header, List<long[]> shares) {
    this.header = header;
    this.shares = shares;
    this.values = shares.stream().mapToInt(words -> words.length).sum();
  }
}
