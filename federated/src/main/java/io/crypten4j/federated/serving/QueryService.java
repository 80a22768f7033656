package io.crypten4j.federated.serving;

import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingDescription;
import io.crypten4j.federated.internal.wire.ServingEmpty;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.crypten4j.federated.internal.wire.ServingHeader;
import io.crypten4j.federated.internal.wire.ServingHeaderOrBuilder;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingQuota;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.federated.internal.wire.ServingShare;
import io.crypten4j.federated.internal.wire.ServingTicket;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls of clients. Nothing enters the queue unless it fits the terms. */
final class QueryService extends ServingGrpc.ServingImplBase {
  private final Terms terms;
  private final QueryQueue queue;
  private final @Nullable Meter meter;
  private final Consumer<String> stop;
  private volatile Roster roster;

  /** Only the owner has a meter. Another server's wish to stop goes to {@code stop}. */
  QueryService(
      Terms terms, QueryQueue queue, Roster roster, @Nullable Meter meter, Consumer<String> stop) {
    this.terms = terms;
    this.queue = queue;
    this.roster = roster;
    this.meter = meter;
    this.stop = stop;
  }

  /** Serves this roster's clients from now on, and drops what others have left here. */
  void admit(Roster next) {
    roster = next;
    queue.dismiss(header -> !lists(header));
  }

  private boolean lists(ServingHeaderOrBuilder header) {
    Roster now = roster;
    return now.clients().contains(header.getClient())
        && Meter.keyHash(now.client(header.getClient()).certificate())
            .equals(header.getClientKey());
  }

  @Override
  public void quota(ServingEmpty request, StreamObserver<ServingQuota> out) {
    reply(
        out,
        () -> {
          ServingHeader client = header().build();
          if (meter == null) {
            throw new IllegalArgumentException(
                "the quotas are kept by " + terms.message().getOwner());
          }
          Quota quota = meter.quota(client);
          return ServingQuota.newBuilder().setLimit(quota.limit()).setUsed(quota.used()).build();
        });
  }

  @Override
  public void stop(ServingEmpty request, StreamObserver<ServingEmpty> out) {
    reply(
        out,
        () -> {
          String caller = AttestedServer.caller();
          if (!roster.cluster().parties().contains(caller)) {
            throw Status.PERMISSION_DENIED
                .withDescription("only a server may stop the service")
                .asRuntimeException();
          }
          stop.accept(caller);
          return ServingEmpty.getDefaultInstance();
        });
  }

  @Override
  public void describe(ServingEmpty request, StreamObserver<ServingDescription> out) {
    reply(out, () -> ServingDescription.newBuilder().setTerms(terms.bytes()).build());
  }

  @Override
  public void submit(ServingQuery request, StreamObserver<ServingEmpty> out) {
    reply(
        out,
        () -> {
          Query query = checked(header(), request);
          if (meter != null) {
            meter.requireRoom(query.header);
          }
          queue.add(query);
          if (!lists(query.header)) {
            // The client was removed while this call ran.
            queue.dismiss(query.header::equals);
          }
          return ServingEmpty.getDefaultInstance();
        });
  }

  @Override
  public void withdraw(ServingTicket ticket, StreamObserver<ServingEmpty> out) {
    reply(
        out,
        () -> {
          queue.withdraw(client(), ticket.getId());
          return ServingEmpty.getDefaultInstance();
        });
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public void collect(ServingTicket ticket, StreamObserver<ServingAnswer> out) {
    try {
      String client = client();
      Query query = queue.find(client, ticket.getId());
      ((ServerCallStreamObserver<ServingAnswer>) out)
          .setOnCancelHandler(() -> queue.withdraw(client, ticket.getId()));
      query.answer.whenComplete(
          (answer, refusal) -> {
            queue.forget(query);
            if (refusal == null) {
              reply(out, () -> answer);
            } else {
              out.onError(refusal);
            }
          });
    } catch (StatusRuntimeException e) {
      out.onError(e);
    }
  }

  private String client() {
    return header().getClient();
  }

  /** Asked anew, since a call may have begun under an earlier roster. */
  private ServingHeader.Builder header() {
    String caller = AttestedServer.caller();
    ServingHeader.Builder header =
        ServingHeader.newBuilder()
            .setClient(caller)
            .setClientKey(Meter.keyHash(AttestedServer.callerCard().certificate()));
    if (!lists(header)) {
      throw Status.PERMISSION_DENIED
          .withDescription(caller + " is not one of the roster's clients")
          .asRuntimeException();
    }
    return header;
  }

  private Query checked(ServingHeader.Builder header, ServingQuery request) {
    if (!request.getTermsHash().isEmpty() && !request.getTermsHash().equals(terms.fingerprint())) {
      throw Status.ABORTED
          .withDescription("the query is for other terms; attest anew, and ask again")
          .asRuntimeException();
    }
    if (request.getId().size() != ServingMessages.ID_BYTES) {
      throw new IllegalArgumentException(
          "a query's id must have " + ServingMessages.ID_BYTES + " bytes");
    }
    // Built afresh, since unknown fields would travel on to the other servers.
    List<ServingShape> shapes =
        request.getInputsList().stream()
            .map(in -> ServingShape.newBuilder().addAllSizes(in.getShape().getSizesList()).build())
            .toList();
    terms.check(shapes);
    for (int i = 0; i < shapes.size(); i++) {
      ServingShare share = request.getInputs(i);
      int each = new InputWords(terms.inputs().get(i)).perElement() * Long.BYTES;
      if (share.getWords().size() != ServingMessages.shape(share.getShape()).numel() * each) {
        throw new IllegalArgumentException(
            "a share of the shape %s has %d bytes; expected %d for each element"
                .formatted(share.getShape().getSizesList(), share.getWords().size(), each));
      }
    }
    return new Query(
        header.setId(request.getId()).addAllShapes(shapes).build(),
        request.getInputsList().stream().map(share -> WordShares.words(share.getWords())).toList());
  }

  private static <T> void reply(StreamObserver<T> out, Supplier<T> work) {
    try {
      out.onNext(work.get());
      out.onCompleted();
    } catch (IllegalArgumentException e) {
      out.onError(Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException());
    } catch (StatusRuntimeException e) {
      out.onError(e);
    }
  }
}
