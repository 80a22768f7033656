package io.crypten4j.comm.spi;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** Mutual TLS 1.3 that accepts given certificates while they are valid, and trusts no authority. */
public final class PinnedTls {
  private static final int MAX_CAUSES = 16;

  private final SingleKeyManager own;
  private final Pins pins;

  /**
   * TLS under a member's or a client's key.
   *
   * @param list what errors call the accepted certificates, such as "the roster"
   */
  public PinnedTls(Credential key, Predicate<X509Certificate> accepts, String list) {
    this.own = new SingleKeyManager(key);
    this.pins = new Pins(accepts, list);
  }

  /** The listening side. The function chooses the engine and its ciphers. */
  public SslContext server(UnaryOperator<SslContextBuilder> engine) {
    return build(engine.apply(SslContextBuilder.forServer(own)).clientAuth(ClientAuth.REQUIRE));
  }

  /** The dialling side. The function chooses the engine and its ciphers. */
  public SslContext client(UnaryOperator<SslContextBuilder> engine) {
    return build(engine.apply(SslContextBuilder.forClient().keyManager(own)));
  }

  /**
   * Whether the peer refused this side's certificate. Neither engine gives an alert's code other
   * than in its message.
   */
  public static boolean wasRefused(@Nullable Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .filter(SSLException.class::isInstance)
        .map(cause -> String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT))
        .anyMatch(message -> message.contains("alert") && message.contains("certificate"));
  }

  private SslContext build(SslContextBuilder builder) {
    try {
      return builder
          .protocols("TLSv1.3")
          .trustManager(pins)
          .endpointIdentificationAlgorithm(null)
          .build();
    } catch (SSLException e) {
      throw new IllegalStateException("cannot set up TLS 1.3: " + e.getMessage(), e);
    }
  }

  /** The peer's certificate is not among the accepted ones. */
  public static final class UnknownCertificateException extends CertificateException {
    private static final long serialVersionUID = 1L;

    private UnknownCertificateException(String list) {
      super("the certificate is not in " + list);
    }
  }

  /** The extended form, to which neither engine adds a check of the host's name. */
  private static final class Pins extends X509ExtendedTrustManager {
    private final Predicate<X509Certificate> accepts;
    private final String list;

    Pins(Predicate<X509Certificate> accepts, String list) {
      this.list = list;
      this.accepts = accepts;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      if (chain.length == 0 || !accepts.test(chain[0])) {
        throw new UnknownCertificateException(list);
      }
      Validity.check(chain[0]);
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
