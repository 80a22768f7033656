package io.crypten4j.federated.internal;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.AttestationChallenge;
import io.crypten4j.federated.internal.wire.AttestationGrpc;
import io.crypten4j.federated.internal.wire.SignedReport;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.Deadline;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A client's channel to one server. Every connection is attested before anything else is sent on
 * it: a channel accepts one handshake only, so gRPC cannot quietly reach a restarted server.
 */
public final class AttestedChannel implements AutoCloseable {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 1000;
  private static final int UNATTESTED_BYTES = 1 << 22;
  private static final Set<Status.Code> FROM_THE_SERVICE =
      EnumSet.of(
          Status.Code.INVALID_ARGUMENT,
          Status.Code.RESOURCE_EXHAUSTED,
          Status.Code.FAILED_PRECONDITION,
          Status.Code.ALREADY_EXISTS,
          Status.Code.PERMISSION_DENIED,
          Status.Code.NOT_FOUND,
          Status.Code.ABORTED);

  private final Roster roster;
  private final MemberKey key;
  private final Member server;
  private final Routes routes;
  private final @Nullable Policy policy;
  private final int maxMessageBytes;
  private volatile @Nullable ManagedChannel channel;
  private volatile boolean closed;
  private final ReentrantLock dialling = new ReentrantLock();

  private AttestedChannel(
      Roster roster, MemberKey key, Member server, @Nullable Policy policy, int maxMessageBytes) {
    RosterTls.requireListed(roster, key);
    this.roster = roster;
    this.key = key;
    this.server = server;
    this.policy = policy;
    this.maxMessageBytes = maxMessageBytes;
    requireValidCertificates();
    this.routes = new Routes(roster, server);
  }

  public static AttestedChannel to(
      Roster roster, MemberKey key, String server, Policy policy, int maxMessageBytes) {
    return new AttestedChannel(roster, key, roster.server(server), policy, maxMessageBytes);
  }

  /**
   * One public question to a server that is pinned but not attested, by which a client learns what
   * job to attest. It waits for the server to start. Nothing secret may be sent this way.
   */
  public static <T> T askUnattested(
      Roster roster, MemberKey key, String server, Duration patience, Function<Channel, T> rpc) {
    try (AttestedChannel connection =
        new AttestedChannel(roster, key, roster.server(server), null, UNATTESTED_BYTES)) {
      connection.attest(patience);
      return connection.call(patience, rpc);
    } catch (StatusRuntimeException e) {
      throw new PeerException(server, server + " refused: " + e.getStatus().getDescription());
    }
  }

  /** The same without waiting for a server that does not listen. */
  public static void tellUnattested(
      Roster roster, MemberKey key, String server, Duration timeout, Function<Channel, ?> rpc) {
    try (AttestedChannel connection =
        new AttestedChannel(roster, key, roster.server(server), null, UNATTESTED_BYTES)) {
      connection.call(timeout, rpc);
    }
  }

  /** Checks the server's report, and waits for it to start if need be. */
  public void attest(Duration patience) {
    Deadline deadline = after(patience);
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        attested(deadline);
        return;
      } catch (StatusRuntimeException e) {
        if (!CallFailures.isUnreachable(e)
            || !CallFailures.mayPass(e)
            || deadline.timeRemaining(TimeUnit.MILLISECONDS) < 2 * pause) {
          throw failure(e);
        }
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
    }
  }

  /** Runs blocking calls on an attested connection. The service's own refusals pass through. */
  public <T> T call(Duration timeout, Function<Channel, T> rpc) {
    Deadline deadline = after(timeout);
    ManagedChannel attested = null;
    try {
      attested = attested(deadline);
      return rpc.apply(new Limited(attested, deadline));
    } catch (StatusRuntimeException e) {
      if (attested != null && CallFailures.isImpostor(e)) {
        // The channel has refused a second handshake. The next call dials and attests anew.
        throw failure(Status.UNAVAILABLE.asRuntimeException());
      }
      throw FROM_THE_SERVICE.contains(e.getStatus().getCode()) ? e : failure(e);
    }
  }

  @Override
  public void close() {
    closed = true;
    disconnect();
    routes.close();
  }

  private void disconnect() {
    ManagedChannel last = channel;
    if (last != null) {
      last.shutdownNow();
    }
  }

  /** Another thread may be waiting for a frozen server, with a later deadline. */
  private ManagedChannel attested(Deadline deadline) {
    requireValidCertificates();
    try {
      if (!dialling.tryLock(deadline.timeRemaining(TimeUnit.NANOSECONDS), TimeUnit.NANOSECONDS)) {
        throw Status.DEADLINE_EXCEEDED.asRuntimeException();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withCause(e).asRuntimeException();
    }
    try {
      return connected(deadline);
    } finally {
      dialling.unlock();
    }
  }

  private void requireValidCertificates() {
    Validity.requireOwn(key.certificate());
    Optional<String> outdated = Validity.problem(server.certificate());
    if (outdated.isPresent()) {
      throw new DisagreementException(server.name(), outdated.get());
    }
  }

  private ManagedChannel connected(Deadline deadline) {
    ManagedChannel current = channel;
    if (current != null && current.getState(false) == ConnectivityState.READY) {
      return current;
    }
    if (current != null) {
      // Calls that a closing server is still answering may finish.
      current.shutdown();
    }
    List<InetSocketAddress> addresses = routes.addresses();
    StatusRuntimeException telling = null;
    for (int tried = 0; tried < addresses.size(); tried++) {
      // An address that stays silent must leave time for the rest.
      long nanos = deadline.timeRemaining(TimeUnit.NANOSECONDS) / (addresses.size() - tried);
      try {
        return attestedAt(addresses.get(tried), Deadline.after(nanos, TimeUnit.NANOSECONDS));
      } catch (StatusRuntimeException e) {
        telling = telling == null || CallFailures.mayPass(telling) ? e : telling;
      }
    }
    throw Objects.requireNonNull(telling);
  }

  private ManagedChannel attestedAt(InetSocketAddress address, Deadline deadline) {
    requireOpen();
    ManagedChannel fresh = dial(address);
    channel = fresh;
    try {
      requireOpen();
      byte[] bytes = new byte[AttestationReports.NONCE_BYTES];
      RANDOM.nextBytes(bytes);
      ByteString nonce = ByteString.copyFrom(bytes);
      SignedReport report =
          AttestationGrpc.newBlockingStub(fresh)
              .withDeadline(deadline)
              .attest(AttestationChallenge.newBuilder().setNonce(nonce).build());
      if (policy != null) {
        AttestationReports.check(report, nonce, server, roster, policy);
      }
      routes.prefer(address);
      return fresh;
    } catch (RuntimeException e) {
      disconnect();
      channel = null;
      throw e;
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the connection to " + server.name() + " is closed");
    }
  }

  private ManagedChannel dial(InetSocketAddress address) {
    AtomicBoolean unused = new AtomicBoolean(true);
    return routes
        .channelTo(address)
        .sslContext(
            RosterTls.client(
                key, seen -> seen.equals(server.certificate()) && unused.getAndSet(false)))
        .maxInboundMessageSize(maxMessageBytes)
        .keepAliveTime(10, TimeUnit.SECONDS)
        .disableRetry()
        .disableServiceConfigLookUp()
        .build();
  }

  private PeerException failure(StatusRuntimeException e) {
    return CallFailures.explain(e, server.name(), routes, key);
  }

  private static Deadline after(Duration time) {
    return Deadline.after(time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Gives every call a deadline. */
  private static final class Limited extends Channel {
    private final Channel channel;
    private final Deadline deadline;

    Limited(Channel channel, Deadline deadline) {
      this.channel = channel;
      this.deadline = deadline;
    }

    @Override
    public <Q, R> ClientCall<Q, R> newCall(MethodDescriptor<Q, R> method, CallOptions options) {
      return channel.newCall(method, options.withDeadline(deadline));
    }

    @Override
    public String authority() {
      return channel.authority();
    }
  }
}
