package io.crypten4j.federated.averaging;

import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.wire.AveragingAggregatorGrpc;
import io.crypten4j.federated.internal.wire.AveragingAggregatorGrpc.AveragingAggregatorBlockingStub;
import io.crypten4j.federated.internal.wire.AveragingChunk;
import io.crypten4j.federated.internal.wire.AveragingCoordinatorGrpc;
import io.crypten4j.federated.internal.wire.AveragingCoordinatorGrpc.AveragingCoordinatorBlockingStub;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** An attested server with a stub of type {@code S}, called in a way that rides out its restart. */
final class RemoteServer<S> implements AutoCloseable {
  private final String name;
  private final AttestedChannel connection;
  private final Timing timing;
  private final Function<Channel, S> stub;

  private RemoteServer(
      Roster roster, MemberKey key, Plan plan, String name, Function<Channel, S> stub) {
    this.name = name;
    this.stub = stub;
    timing = plan.timing();
    connection = AttestedChannel.to(roster, key, name, plan.policy(), plan.messageBytes(roster));
  }

  static RemoteServer<AveragingCoordinatorBlockingStub> coordinator(
      Roster roster, MemberKey key, Plan plan) {
    return new RemoteServer<>(
        roster, key, plan, plan.coordinator(), AveragingCoordinatorGrpc::newBlockingStub);
  }

  /** Every aggregator but the key's owner. */
  static List<RemoteServer<AveragingAggregatorBlockingStub>> aggregators(
      Roster roster, MemberKey key, Plan plan) {
    return plan.aggregators().stream()
        .filter(name -> !name.equals(key.name()))
        .map(
            name ->
                new RemoteServer<>(
                    roster, key, plan, name, AveragingAggregatorGrpc::newBlockingStub))
        .toList();
  }

  /** How a {@link RelayedCommunicator} reaches each of these. */
  static Map<String, Consumer<AveragingChunk>> senders(
      Plan plan, List<RemoteServer<AveragingAggregatorBlockingStub>> aggregators) {
    Map<String, Consumer<AveragingChunk>> senders = new HashMap<>();
    for (RemoteServer<AveragingAggregatorBlockingStub> to : aggregators) {
      senders.put(to.name, chunk -> to.callOnce(plan.timing().patience(), s -> s.relay(chunk)));
    }
    return senders;
  }

  String name() {
    return name;
  }

  void attest() {
    // Any call attests first, and this one then sends nothing.
    call(unused -> name);
  }

  <T> T callOnce(Duration timeout, Function<S, T> rpc) {
    return connection.call(timeout, channel -> rpc.apply(stub.apply(channel)));
  }

  /** Tries until the patience is spent. Any refusal is the server's failure. */
  <T> T call(Function<S, T> rpc) {
    return callUnless(Set.of(), rpc).orElseThrow();
  }

  /** Like {@link #call}, but empty for the refusals that the caller expects. */
  <T> Optional<T> callUnless(Set<Status.Code> expected, Function<S, T> rpc) {
    Deadline deadline = Deadline.after(timing.patience());
    while (true) {
      try {
        return Optional.of(callOnce(timing.patience(), rpc));
      } catch (StatusRuntimeException e) {
        Status status = e.getStatus();
        if (expected.contains(status.getCode())) {
          return Optional.empty();
        }
        if (status.getCode() != Status.Code.ABORTED || deadline.passed()) {
          throw new PeerException(name, name + " refused: " + status.getDescription());
        }
      } catch (AttestationException | DisagreementException e) {
        throw e;
      } catch (PeerException e) {
        if (deadline.passed()) {
          throw e;
        }
      }
      Deadline.pause(timing.heartbeat());
    }
  }

  /** For a call whose loss only makes the server wait for a time-out. */
  void tell(Function<S, ?> rpc) {
    try {
      callOnce(timing.silence(), rpc);
    } catch (StatusRuntimeException | PeerException e) {
      LoggerFactory.getLogger(RemoteServer.class).debug("{} missed a notice", name, e);
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
