package io.crypten4j.federated.internal;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.internal.OwnKey;
import io.crypten4j.federated.Roster;
import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;

/** Mutual TLS 1.3 for gRPC, which accepts given certificates and trusts no authority. */
final class Tls {
  private Tls() {}

  static SslContext server(MemberKey key, Predicate<X509Certificate> accepts) {
    return build(
        SslContextBuilder.forServer(new OwnKey(key)).clientAuth(ClientAuth.REQUIRE), accepts);
  }

  static SslContext client(MemberKey key, Predicate<X509Certificate> accepts) {
    return build(SslContextBuilder.forClient().keyManager(new OwnKey(key)), accepts);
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
  }

  private static SslContext build(SslContextBuilder builder, Predicate<X509Certificate> accepts) {
    try {
      return GrpcSslContexts.configure(builder)
          .protocols("TLSv1.3")
          .trustManager(new Pins(accepts))
          .build();
    } catch (SSLException e) {
      throw new IllegalStateException("cannot set up TLS 1.3: " + e.getMessage(), e);
    }
  }

  /** The extended form, to which neither engine adds a check of the host's name. */
  private static final class Pins extends X509ExtendedTrustManager {
    private final Predicate<X509Certificate> accepts;

    Pins(Predicate<X509Certificate> accepts) {
      this.accepts = accepts;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      if (chain.length == 0 || !accepts.test(chain[0])) {
        throw new CertificateException("the certificate is not in the roster");
      }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
