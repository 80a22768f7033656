package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.OwnKey;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509TrustManager;
import org.slf4j.LoggerFactory;

/** Mutual TLS 1.3 that accepts exactly the certificates of a cluster. */
final class PinnedTls implements AutoCloseable {
  private final SslContext server;
  private final SslContext client;

  PinnedTls(Cluster cluster, MemberKey key, SslProvider provider) {
    OwnKey own = new OwnKey(key);
    try {
      server =
          build(SslContextBuilder.forServer(own).clientAuth(ClientAuth.REQUIRE), cluster, provider);
      client = build(SslContextBuilder.forClient().keyManager(own), cluster, provider);
    } catch (SSLException e) {
      throw new IllegalStateException("cannot set up TLS 1.3: " + e.getMessage(), e);
    }
  }

  static SslProvider fastestProvider() {
    if (OpenSsl.isAvailable()) {
      return SslProvider.OPENSSL_REFCNT;
    }
    LoggerFactory.getLogger(TlsNetwork.class)
        .info("BoringSSL is not available here; using the JDK's slower TLS");
    return SslProvider.JDK;
  }

  static Optional<Member> holderOf(Cluster cluster, X509Certificate certificate) {
    return cluster.members().stream()
        .filter(member -> member.certificate().equals(certificate))
        .findFirst();
  }

  SslHandler newHandler(ByteBufAllocator allocator, boolean dialling) {
    SslHandler handler = (dialling ? client : server).newHandler(allocator);
    // Netty's ten seconds can be too few for a JVM that is just starting on a loaded machine.
    handler.setHandshakeTimeoutMillis(Doorman.HELLO_TIMEOUT_MILLIS);
    // Frames are coalesced already; this spares the handler's own copying.
    handler.setWrapDataSize(0);
    // Goodbye marks the end of a stream, so a stalled peer need not delay closing.
    handler.setCloseNotifyFlushTimeoutMillis(100);
    return handler;
  }

  @Override
  public void close() {
    ReferenceCountUtil.release(server);
    ReferenceCountUtil.release(client);
  }

  private static SslContext build(SslContextBuilder builder, Cluster cluster, SslProvider provider)
      throws SSLException {
    if (provider == SslProvider.JDK) {
      // BoringSSL takes no list for TLS 1.3, and picks this one on any CPU with AES instructions.
      builder.ciphers(List.of("TLS_AES_128_GCM_SHA256", "TLS_CHACHA20_POLY1305_SHA256"));
    }
    return builder
        .sslProvider(provider)
        .protocols("TLSv1.3")
        .trustManager(new Pins(cluster))
        .endpointIdentificationAlgorithm(null)
        .build();
  }

  /** The peer's certificate is not in this member's cluster file. */
  static final class UnknownCertificateException extends CertificateException {
    private static final long serialVersionUID = 1L;

    UnknownCertificateException() {
      super("the certificate is not in the cluster file");
    }
  }

  private record Pins(Cluster cluster) implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      if (chain.length == 0 || holderOf(cluster, chain[0]).isEmpty()) {
        throw new UnknownCertificateException();
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
