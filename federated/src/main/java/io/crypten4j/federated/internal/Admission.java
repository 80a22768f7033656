package io.crypten4j.federated.internal;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.AttestationReport;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Whom a server lets in at present. It is asked at each handshake, and again at each call. */
final class Admission implements ServerInterceptor {
  private static final Context.Key<ClientCard> CALLER = Context.key("caller");

  private record Listing(Map<X509Certificate, String> names, AttestationReport claims) {}

  private final MemberKey key;
  private final String job;
  private final ClientSockets sockets;
  private volatile Listing listing;

  Admission(Roster roster, MemberKey key, String job, ClientSockets sockets) {
    this.key = key;
    this.job = job;
    this.sockets = sockets;
    this.listing = listing(roster, key, job);
  }

  private static Listing listing(Roster roster, MemberKey key, String job) {
    return new Listing(RosterTls.names(roster), AttestationReports.claims(roster, key, job));
  }

  static ClientCard caller() {
    return Objects.requireNonNull(CALLER.get(), "this thread is not in a call");
  }

  void use(Roster roster) {
    listing = listing(roster, key, job);
    sockets.keepOnly(this::lists);
  }

  boolean lists(X509Certificate certificate) {
    return listing.names().containsKey(certificate);
  }

  /** Warns of the listed certificates whose end is near. */
  void remind() {
    listing.names().keySet().forEach(Validity::remind);
  }

  AttestationReport claims() {
    return listing.claims();
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Optional<X509Certificate> certificate =
        RosterTls.peer(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
    Optional<String> name = certificate.map(listing.names()::get);
    if (name.isEmpty()) {
      call.close(
          Status.PERMISSION_DENIED.withDescription("the roster no longer lists this key"),
          new Metadata());
      // A resumed TLS session gets here without a look at its certificate.
      sockets.keepOnly(this::lists);
      return new ServerCall.Listener<>() {};
    }
    // A connection can outlast the certificate with which it was made.
    Optional<String> outdated = certificate.flatMap(Validity::problem);
    if (outdated.isPresent()) {
      call.close(Status.PERMISSION_DENIED.withDescription(outdated.get()), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    ClientCard caller = new ClientCard(name.get(), certificate.orElseThrow());
    return Contexts.interceptCall(Context.current().withValue(CALLER, caller), call, headers, next);
  }
}
