package io.crypten4j.federated.serving;

import static io.crypten4j.federated.serving.Deployment.HELPER;
import static io.crypten4j.federated.serving.Deployment.OWNER;
import static io.crypten4j.federated.serving.Deployment.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingTicket;
import io.crypten4j.nn.onnx.OnnxModel;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChangingClientsTest {
  private static final double[][] ROW = {{1, 2}};

  @TempDir Path folder;
  private Deployment service;
  private Roster roster;

  @BeforeEach
  void start() {
    service = Deployment.negating(folder, Protocol.DEALER).startAll();
    roster = service.local.roster();
  }

  @AfterEach
  void close() {
    service.close();
  }

  @Test
  void aClientIsAnsweredOnlyWhileEveryServerListsIt() {
    InferenceClient ann = service.client("ann");
    MemberKey key = MemberKey.generate("eve");
    Roster more = roster.withClient(ClientCard.of(key));
    service.server(OWNER).setRoster(more);
    assertThatThrownBy(() -> service.client(more, key))
        .hasMessageContaining("helper")
        .hasMessageContaining("must list");
    service.server(HELPER).setRoster(more);
    InferenceClient eve = service.client(more, key);
    assertThat(ask(eve, ROW)).containsExactly(-1, -2);
    service.server(HELPER).setRoster(roster);
    assertThatThrownBy(() -> ask(eve, ROW))
        .isInstanceOf(PeerException.class)
        .hasMessageContaining("list");
    assertThat(ask(ann, ROW)).containsExactly(-1, -2);
    assertThat(ask(service.client("bob"), ROW)).containsExactly(-1, -2);
    Roster foreign =
        LoopbackRoster.create(List.of(OWNER, HELPER), "dealer", List.of("eve")).roster();
    assertThatThrownBy(() -> service.server(OWNER).setRoster(foreign))
        .hasMessageContaining("other members");
    assertThat(ask(ann, ROW)).containsExactly(-1, -2);
  }

  @Tag("long")
  @Test
  void aRemovedClientsWaitingCallAndConnectionEnd() throws Exception {
    Terms terms =
        Terms.of(service.model, OnnxModel.read(service.model.file()), OWNER, service.options);
    ServingQuery half = QueryShares.split(terms, Map.of("x", PlainTensor.of(ROW)), 2).get(1);
    ServingTicket ticket = ServingTicket.newBuilder().setId(half.getId()).build();
    try (AttestedChannel line =
        AttestedChannel.to(
            roster,
            service.local.key("ann"),
            HELPER,
            new Policy(terms.attestedJob(), null),
            1 << 20)) {
      Channel connection = line.call(Duration.ofMinutes(2), channel -> channel);
      var stub = ServingGrpc.newBlockingStub(connection);
      stub.submit(half);
      // No message follows on this call, so only the end of its connection ends it.
      CompletableFuture<Status> idle = new CompletableFuture<>();
      connection
          .newCall(ServingGrpc.getSubmitMethod(), CallOptions.DEFAULT)
          .start(
              new ClientCall.Listener<>() {
                @Override
                public void onClose(Status status, Metadata trailers) {
                  idle.complete(status);
                }
              },
              new Metadata());
      var waiting = ServingGrpc.newFutureStub(connection).collect(ticket);
      assertThatThrownBy(() -> stub.submit(half)).hasMessageContaining("ALREADY_EXISTS");
      service.server(HELPER).setRoster(roster.withoutClient("ann"));
      assertThatThrownBy(waiting::get).hasMessageContaining("PERMISSION_DENIED");
      assertThat(idle.get(1, TimeUnit.MINUTES).getCode()).isEqualTo(Status.Code.UNAVAILABLE);
      service.server(HELPER).setRoster(roster);
      assertThatThrownBy(
              () ->
                  line.call(
                      Duration.ofMinutes(1),
                      fresh -> ServingGrpc.newBlockingStub(fresh).collect(ticket)))
          .hasMessageContaining("NOT_FOUND");
    }
  }

  @Tag("long")
  @Test
  void twoKeysUnderOneNameAreNotOneClient() {
    MemberKey other = MemberKey.generate("ann");
    Roster rekeyed = roster.withoutClient("ann").withClient(ClientCard.of(other));
    service.server(OWNER).setRoster(rekeyed);
    Terms terms =
        Terms.of(service.model, OnnxModel.read(service.model.file()), OWNER, service.options);
    List<ServingQuery> shares = QueryShares.split(terms, Map.of("x", PlainTensor.of(ROW)), 2);
    Policy policy = new Policy(terms.attestedJob(), null, false);
    try (AttestedChannel helper =
            AttestedChannel.to(roster, service.local.key("ann"), HELPER, policy, 1 << 20);
        AttestedChannel owner = AttestedChannel.to(rekeyed, other, OWNER, policy, 1 << 20)) {
      Duration time = Duration.ofMinutes(1);
      helper.call(time, channel -> ServingGrpc.newBlockingStub(channel).submit(shares.get(1)));
      owner.call(time, channel -> ServingGrpc.newBlockingStub(channel).submit(shares.get(0)));
      ServingTicket ticket = ServingTicket.newBuilder().setId(shares.get(0).getId()).build();
      assertThatThrownBy(
              () ->
                  owner.call(time, channel -> ServingGrpc.newBlockingStub(channel).collect(ticket)))
          .hasMessageContaining("helper does not hold");
    }
  }
}
