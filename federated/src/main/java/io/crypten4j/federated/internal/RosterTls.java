package io.crypten4j.federated.internal;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.PinnedTls;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.federated.Roster;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** {@link PinnedTls} for gRPC, and the roster's certificates. */
final class RosterTls {
  private RosterTls() {}

  static SslContext server(MemberKey key, Predicate<X509Certificate> accepts) {
    return pinned(key, accepts).server(GrpcSslContexts::configure);
  }

  static SslContext client(MemberKey key, Predicate<X509Certificate> accepts) {
    return pinned(key, accepts).client(GrpcSslContexts::configure);
  }

  /** Who holds each certificate of the roster. */
  static Map<X509Certificate, String> names(Roster roster) {
    Map<X509Certificate, String> names = new HashMap<>();
    roster.cluster().members().forEach(member -> names.put(member.certificate(), member.name()));
    roster.clients().forEach(name -> names.put(roster.client(name).certificate(), name));
    return names;
  }

  static void requireListed(Roster roster, MemberKey key) {
    if (!key.name().equals(names(roster).get(key.certificate()))) {
      throw new IllegalArgumentException(
          "the roster does not list this key of " + key.name() + "; its card must be added first");
    }
    Validity.requireOwn(key.certificate());
  }

  private static PinnedTls pinned(MemberKey key, Predicate<X509Certificate> accepts) {
    return new PinnedTls(Credential.of(key), accepts, "the roster");
  }

  /** The certificate that the other side has shown. */
  static Optional<X509Certificate> peer(@Nullable SSLSession session) {
    try {
      return Optional.ofNullable(
          session == null ? null : (X509Certificate) session.getPeerCertificates()[0]);
    } catch (SSLPeerUnverifiedException e) {
      return Optional.empty();
    }
  }
}
