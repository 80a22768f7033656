package io.crypten4j.federated.serving;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.quota.QuotaBook;
import io.crypten4j.federated.internal.quota.QuotaStore;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingHeader;
import io.grpc.Status;
import java.io.UncheckedIOException;
import java.security.cert.X509Certificate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Charges answers to their clients' quotas, at the owner. No other server has a say in that. */
record Meter(Terms terms, Pairings pairings, QuotaStore store) {
  private static final Logger LOG = LoggerFactory.getLogger(InferenceServer.class);

  /** Of the key and not the certificate, since its holder can make any number of those. */
  static String keyHash(X509Certificate certificate) {
    return Sha256.hex(certificate.getPublicKey().getEncoded());
  }

  Quota quota(ServingHeader client) {
    try {
      return quota(store.read(), client);
    } catch (IllegalArgumentException | UncheckedIOException e) {
      throw outOfOrder(e).asRuntimeException();
    }
  }

  /** Refuses early what would be computed in vain. */
  void requireRoom(ServingHeader query) {
    long rows = QueryRows.atLeast(terms, query.getShapesList());
    Quota quota = quota(query);
    if (rows > quota.left()) {
      throw exceeded(query, rows, quota).asRuntimeException();
    }
  }

  /** Puts the charges on the disk, and gives the queries that must not get their answers. */
  Map<Query, Status> charge(Map<Query, ServingAnswer> answers) {
    Map<Query, Long> charges = new LinkedHashMap<>();
    answers.forEach((query, answer) -> charges.put(query, rows(query.header, answer)));
    Map<Query, Status> unpaid = new LinkedHashMap<>();
    try {
      store.update(
          book ->
              charges.forEach(
                  (query, rows) ->
                      charge(book, query.header, rows)
                          .ifPresent(reason -> unpaid.put(query, reason))));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      Status reason = outOfOrder(e);
      answers.keySet().forEach(query -> unpaid.put(query, reason));
    }
    return unpaid;
  }

  private long rows(ServingHeader query, ServingAnswer answer) {
    List<Shape> outputs =
        answer.getOutputsList().stream()
            .map(output -> ServingMessages.shape(output.getShape()))
            .toList();
    return Math.max(
        QueryRows.of(terms, query.getShapesList(), outputs.stream().mapToLong(Shape::numel).sum()),
        pairings.count(query.getShapesList(), outputs));
  }

  private Optional<Status> charge(QuotaBook book, ServingHeader query, long rows) {
    Quota quota = quota(book, query);
    if (rows > quota.left()) {
      return Optional.of(exceeded(query, rows, quota));
    }
    book.charge(query.getClient(), query.getClientKey(), rows);
    return Optional.empty();
  }

  private Quota quota(QuotaBook book, ServingHeader client) {
    return new Quota(
        book.limit(client.getClient()).orElse(terms.message().getQuotaRows()),
        book.used(client.getClient(), client.getClientKey()));
  }

  private static Status exceeded(ServingHeader query, long rows, Quota quota) {
    return Status.FAILED_PRECONDITION.withDescription(
        "it counts as %d %s, but in the quota of %s %s; the model's owner can raise that"
            .formatted(rows, rows == 1 ? "row" : "rows", query.getClient(), quota));
  }

  private static Status outOfOrder(RuntimeException cause) {
    LOG.warn("no query is answered: {}", cause.getMessage());
    return Status.ABORTED.withDescription("it cannot count rows at present; ask again later");
  }
}
