package io.crypten4j.federated.internal;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Addresses;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.AttestationChallenge;
import io.crypten4j.federated.internal.wire.AttestationGrpc;
import io.crypten4j.federated.internal.wire.SignedReport;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A gRPC server that lets in those whom the roster lists, and offers its report. */
public final class AttestedServer implements AutoCloseable {

  private static final int MAX_CALLS_A_CONNECTION = 256;
  private static final long CLOSE_SECONDS = 5;
  private static final int BIND_TRIES = 20;
  private static final long BIND_PAUSE_NANOS = 100_000_000;

  private final Server server;
  private final Admission admission;
  private final ClientSockets sockets;

  private AttestedServer(Server server, Admission admission, ClientSockets sockets) {
    this.server = server;
    this.admission = admission;
    this.sockets = sockets;
  }

  public static AttestedServer start(
      Roster roster, MemberKey key, String job, int maxMessageBytes, BindableService... services) {
    Member self = roster.server(key.name());
    RosterTls.requireListed(roster, key);
    ClientSockets sockets = new ClientSockets(key.name());
    Admission admission = new Admission(roster, key, job, sockets);
    Optional<InetSocketAddress> chosen = roster.listenAddress(self.name());
    try {
      NettyServerBuilder builder =
          sockets
              .serverAt(
                  chosen.isPresent() ? chosen.get() : Addresses.listening(self.host(), self.port()))
              .sslContext(RosterTls.server(key, admission::lists))
              .maxInboundMessageSize(maxMessageBytes)
              .maxConcurrentCallsPerConnection(MAX_CALLS_A_CONNECTION)
              .permitKeepAliveTime(1, TimeUnit.SECONDS)
              .keepAliveTime(1, TimeUnit.MINUTES)
              .intercept(admission)
              .addService(new Reporter(admission, key));
      Arrays.stream(services).forEach(builder::addService);
      sockets.hourly(admission::remind);
      return new AttestedServer(bind(builder), admission, sockets);
    } catch (IOException e) {
      sockets.close();
      throw new UncheckedIOException(
          "%s cannot listen on %s; free that port, or change it in the roster or with --listen"
              .formatted(
                  self.name(), chosen.map(NetUtil::toSocketAddressString).orElse(self.address())),
          e);
    }
  }

  /** A server that has just been closed gives up its port only at its event loop's next turn. */
  private static Server bind(NettyServerBuilder builder) throws IOException {
    for (int tries = 1; ; tries++) {
      Server server = builder.build();
      try {
        return server.start();
      } catch (IOException e) {
        server.shutdownNow();
        if (tries == BIND_TRIES) {
          throw e;
        }
      }
      LockSupport.parkNanos(BIND_PAUSE_NANOS);
    }
  }

  /** Inside a call, the name of the member or client that made it. */
  public static String caller() {
    return Admission.caller().name();
  }

  /** The same with its certificate. */
  public static ClientCard callerCard() {
    return Admission.caller();
  }

  /** Lets in those of another roster from now on, and cuts off all others. */
  public void admit(Roster roster) {
    admission.use(roster);
  }

  /** Takes no more calls, and waits until the answers under way have been delivered. */
  public void drain(Duration patience) throws InterruptedException {
    server.shutdown().awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Lets running calls finish for a moment, and then cancels them. */
  @Override
  public void close() {
    try {
      server.shutdown().awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
      server.shutdownNow().awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      server.shutdownNow();
      Thread.currentThread().interrupt();
    } finally {
      sockets.close();
    }
  }

  private static final class Reporter extends AttestationGrpc.AttestationImplBase {
    private final Admission admission;
    private final MemberKey key;

    Reporter(Admission admission, MemberKey key) {
      this.admission = admission;
      this.key = key;
    }

    @Override
    public void attest(AttestationChallenge challenge, StreamObserver<SignedReport> answer) {
      if (challenge.getNonce().size() != AttestationReports.NONCE_BYTES) {
        answer.onError(
            Status.INVALID_ARGUMENT.withDescription("expected a nonce of 32 bytes").asException());
        return;
      }
      answer.onNext(AttestationReports.sign(admission.claims(), challenge.getNonce(), key));
      answer.onCompleted();
    }
  }
}
