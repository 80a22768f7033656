package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingHeader;
import io.crypten4j.federated.serving.Query.Stage;
import io.grpc.Status;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The queries that one server holds, from their arrival until their answers are collected. */
final class QueryQueue {
  private record Key(String client, ByteString id) {
    static Key of(ServingHeader header) {
      return new Key(header.getClient(), header.getId());
    }
  }

  private static final Status WITHDRAWN = Status.ABORTED.withDescription("the query was withdrawn");

  private final Map<Key, Query> queries = new LinkedHashMap<>();
  private final ServerOptions options;
  private final boolean first;
  private @Nullable ServingAnswer ended;
  private @Nullable String away;

  /**
   * Only the first server limits the whole queue. Half-sent queries linger at the others, and must
   * count against their own client alone.
   */
  QueryQueue(ServerOptions options, boolean first) {
    this.options = options;
    this.first = first;
  }

  synchronized void add(Query query) {
    if (away != null && ended == null) {
      throw Absence.of(away);
    }
    Key key = Key.of(query.header);
    if (queries.containsKey(key)) {
      throw Status.ALREADY_EXISTS.withDescription("the query's id is in use").asRuntimeException();
    }
    if (queries.keySet().stream().filter(held -> held.client().equals(key.client())).count()
        >= options.queriesPerClient()) {
      throw full("for " + key.client() + ", who may have " + options.queriesPerClient());
    }
    if (first
        && queries.values().stream().filter(held -> held.stage != Stage.FINISHED).count()
            >= options.queueLength()) {
      throw full("with " + options.queueLength());
    }
    queries.put(key, query);
    if (ended != null) {
      answer(query, ended);
    }
    notifyAll();
  }

  private static RuntimeException full(String limit) {
    return Status.RESOURCE_EXHAUSTED
        .withDescription("the queue is full " + limit + " queries; ask again later")
        .asRuntimeException();
  }

  synchronized Query find(String client, ByteString id) {
    Query query = queries.get(new Key(client, id));
    if (query == null) {
      throw Status.NOT_FOUND
          .withDescription(client + " has no such query here; it may have expired")
          .asRuntimeException();
    }
    return query;
  }

  synchronized void withdraw(String client, ByteString id) {
    Query query = queries.get(new Key(client, id));
    if (query != null) {
      query.withdrawn = true;
      if (query.stage != Stage.TAKEN) {
        refuse(query, WITHDRAWN);
      }
    }
  }

  /** Takes all new queries in order, and waits a while if there is none. */
  synchronized List<Query> takeArrivals(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (arrivals().isEmpty() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    List<Query> arrivals = arrivals();
    arrivals.forEach(query -> query.stage = Stage.TAKEN);
    return arrivals;
  }

  private List<Query> arrivals() {
    return queries.values().stream().filter(query -> query.stage == Stage.ARRIVED).toList();
  }

  /** Takes the new query with this client, id and shapes. */
  synchronized Optional<Query> take(ServingHeader header) {
    Query query = queries.get(Key.of(header));
    if (query == null || query.stage != Stage.ARRIVED || !query.header.equals(header)) {
      return Optional.empty();
    }
    query.stage = Stage.TAKEN;
    return Optional.of(query);
  }

  /**
   * Those of the queries whose clients still wait. The others are refused, and so get nothing that
   * they have not been charged for.
   */
  synchronized List<Query> stillWanted(Collection<Query> computed) {
    computed.stream().filter(query -> query.withdrawn).forEach(query -> refuse(query, WITHDRAWN));
    return computed.stream().filter(query -> !query.withdrawn).toList();
  }

  synchronized void answer(Query query, ServingAnswer answer) {
    finish(query);
    query.answer.complete(answer);
  }

  synchronized void refuse(Query query, Status reason) {
    finish(query);
    query.answer.completeExceptionally(reason.asRuntimeException());
  }

  private void finish(Query query) {
    query.stage = Stage.FINISHED;
    query.shares = List.of();
    query.sinceNanos = System.nanoTime();
    if (query.withdrawn) {
      forget(query);
    }
  }

  synchronized void forget(Query query) {
    queries.remove(Key.of(query.header), query);
  }

  /** Drops half-sent queries and uncollected answers that are too old. */
  synchronized void expire() {
    for (Query query : List.copyOf(queries.values())) {
      Duration age = Duration.ofNanos(System.nanoTime() - query.sinceNanos);
      if (query.stage != Stage.TAKEN && age.compareTo(options.expiry()) > 0) {
        forget(query);
        refuse(
            query, Status.ABORTED.withDescription("the query expired before all servers had it"));
      }
    }
  }

  /** Drops the queries and answers of clients who are no longer listed. */
  synchronized void dismiss(Predicate<ServingHeader> unlisted) {
    for (Query query : List.copyOf(queries.values())) {
      if (unlisted.test(query.header)) {
        query.withdrawn = true;
        query.answer.completeExceptionally(
            Status.PERMISSION_DENIED
                .withDescription(query.header.getClient() + " has been removed from the roster")
                .asRuntimeException());
        // One that the servers have taken keeps its shares, since they all run the same batch.
        if (query.stage != Stage.TAKEN) {
          finish(query);
        }
      }
    }
  }

  /**
   * Refuses all unanswered queries, and new ones until {@link #resume}: no share outlives its
   * session. Answers can still be collected.
   */
  synchronized void suspend(String member) {
    away = member;
    for (Query query : List.copyOf(queries.values())) {
      if (query.stage != Stage.FINISHED) {
        finish(query);
        query.answer.completeExceptionally(Absence.of(member));
      }
    }
  }

  synchronized void resume() {
    away = null;
  }

  /** Tells all who wait, and all who still come, which member ended the service. */
  synchronized void end(String member) {
    ServingAnswer notice = ServingAnswer.newBuilder().setEndedBy(member).build();
    ended = notice;
    List.copyOf(queries.values()).forEach(query -> answer(query, notice));
  }
}
