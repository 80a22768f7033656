package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingTicket;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.Inputs;
import io.crypten4j.test.fuzz.MessageEdit;
import io.crypten4j.test.fuzz.SampleTarget;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A client's query is refused as invalid or answered, by a service on the loopback address that
 * goes on either way. The class is in this package because the terms are not public.
 */
public final class QueryTarget extends SampleTarget {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final List<Status.Code> REFUSALS =
      List.of(Status.Code.INVALID_ARGUMENT, Status.Code.ABORTED);

  private final LocalService service;
  private final List<AttestedChannel> servers;

  public QueryTarget() {
    super(List.of(query().toByteArray()));
    LoopbackRoster members =
        LoopbackRoster.create(List.of("owner", "helper"), "dealer", List.of("client"));
    service = LocalService.start(members, SampleService.model(), SampleService.OPTIONS);
    Policy policy = new Policy(SampleService.terms().attestedJob(), null, false);
    // The first server comes last, since it proposes a query as soon as it has it.
    servers =
        Stream.of("helper", "owner")
            .map(
                name ->
                    AttestedChannel.to(
                        members.roster(), members.key("client"), name, policy, 1 << 20))
            .toList();
    servers.forEach(server -> server.attest(PATIENCE));
  }

  private static ServingQuery query() {
    Terms terms = SampleService.terms();
    ServingQuery query = QueryShares.split(terms, SampleService.zeros(terms), 1).get(0);
    return query.toBuilder().setId(ByteString.copyFrom(new byte[ServingMessages.ID_BYTES])).build();
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(ServingQuery.parser(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) {
    return Inputs.message(ServingQuery.parser(), bytes).filter(this::isAnswered).isPresent();
  }

  private boolean isAnswered(ServingQuery query) {
    try {
      servers.forEach(
          server ->
              server.call(PATIENCE, channel -> ServingGrpc.newBlockingStub(channel).submit(query)));
    } catch (StatusRuntimeException e) {
      if (REFUSALS.contains(e.getStatus().getCode())) {
        return false;
      }
      throw e;
    }
    ServingTicket ticket = ServingTicket.newBuilder().setId(query.getId()).build();
    for (AttestedChannel server : servers) {
      ServingAnswer answer =
          server.call(PATIENCE, channel -> ServingGrpc.newBlockingStub(channel).collect(ticket));
      Checks.require(
          answer.getEndedBy().isEmpty() && answer.getOutputsCount() > 0, "the service goes on");
    }
    return true;
  }

  @Override
  public void close() {
    servers.forEach(AttestedChannel::close);
    service.close();
  }
}
