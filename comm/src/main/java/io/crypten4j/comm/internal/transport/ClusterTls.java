package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.PinnedTls;
import io.crypten4j.comm.spi.Validity;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** {@link PinnedTls} for the links, which accepts exactly the certificates of a cluster. */
public final class ClusterTls implements AutoCloseable {
  private final SslContext server;
  private final SslContext client;

  ClusterTls(Cluster cluster, MemberKey key, SslProvider provider) {
    Validity.requireOwn(key.certificate());
    List<X509Certificate> listed = cluster.members().stream().map(Member::certificate).toList();
    listed.forEach(Validity::remind);
    PinnedTls tls = new PinnedTls(Credential.of(key), listed::contains, "the cluster file");
    server = tls.server(builder -> withEngine(builder, provider));
    client = tls.client(builder -> withEngine(builder, provider));
  }

  public static SslProvider fastestProvider() {
    if (OpenSsl.isAvailable()) {
      return SslProvider.OPENSSL_REFCNT;
    }
    LoggerFactory.getLogger(TlsNetwork.class)
        .info("BoringSSL is not available here; using the JDK's slower TLS");
    return SslProvider.JDK;
  }

  /** Nobody once it has expired, since a resumed TLS session gets no other look at its dates. */
  static Optional<Member> holderOf(Cluster cluster, X509Certificate certificate) {
    return cluster.members().stream()
        .filter(member -> member.certificate().equals(certificate))
        .filter(member -> Validity.problem(certificate).isEmpty())
        .findFirst();
  }

  SslHandler newHandler(ByteBufAllocator allocator, boolean dialling) {
    SslHandler handler = (dialling ? client : server).newHandler(allocator);
    // Netty's ten seconds can be too few for a JVM that is just starting on a loaded machine.
    handler.setHandshakeTimeoutMillis(Acceptor.HELLO_TIMEOUT_MILLIS);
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

  private static SslContextBuilder withEngine(SslContextBuilder builder, SslProvider provider) {
    if (provider == SslProvider.JDK) {
      // BoringSSL takes no list for TLS 1.3, and picks this one on any CPU with AES instructions.
      builder.ciphers(List.of("TLS_AES_128_GCM_SHA256", "TLS_CHACHA20_POLY1305_SHA256"));
    }
    return builder.sslProvider(provider);
  }
}
