package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.spi.Causes;
import io.crypten4j.comm.spi.PinnedTls;
import io.crypten4j.comm.spi.Proxies;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Why a try to reach a peer came to nothing.
 *
 * @param text is passed on to other members, so it does not say where a proxy is
 */
public record Obstacle(Kind kind, String text) {
  static final Obstacle NO_ANSWER = passing("no answer");
  static final Obstacle REFUSED = passing("connection refused");

  public enum Kind {
    /** Another try may do better. */
    PASSING,
    /** Whoever answers does not trust this member, or is not the peer. */
    CERTIFICATE,
    /** This member's own proxy will not carry the connection. */
    PROXY
  }

  static Obstacle passing(String text) {
    return new Obstacle(Kind.PASSING, text);
  }

  static Obstacle unknownHost(boolean proxied) {
    return passing(proxied ? "the proxy's host is unknown" : "unknown host");
  }

  static Obstacle otherMember(String name) {
    return new Obstacle(
        Kind.CERTIFICATE, "showed the certificate of " + name + "; check the addresses");
  }

  static Obstacle of(@Nullable Throwable cause, String self, boolean proxied) {
    Optional<Proxies.Denial> denial = proxied ? Proxies.denial(cause) : Optional.empty();
    Optional<Throwable> outdated =
        Causes.find(cause, CertificateExpiredException.class)
            .or(() -> Causes.find(cause, CertificateNotYetValidException.class));
    if (denial.isPresent()) {
      return new Obstacle(denial.get().isFinal() ? Kind.PROXY : Kind.PASSING, denial.get().text());
    } else if (outdated.isPresent()) {
      return new Obstacle(Kind.CERTIFICATE, "was refused: " + outdated.get().getMessage());
    } else if (Causes.include(cause, PinnedTls.UnknownCertificateException.class)) {
      return new Obstacle(
          Kind.CERTIFICATE, "showed a certificate that is not in the cluster file of " + self);
    } else if (PinnedTls.wasRefused(cause)) {
      return new Obstacle(
          Kind.CERTIFICATE, "refused the certificate of " + self + "; compare your cluster files");
    } else if (cause instanceof ConnectException && proxied) {
      return passing("the proxy cannot be reached");
    } else if (cause instanceof ConnectException) {
      return cause instanceof ConnectTimeoutException ? NO_ANSWER : REFUSED;
    }
    return passing(
        Causes.include(cause, SSLException.class) ? "the TLS handshake failed" : "no connection");
  }

  boolean mayPass() {
    return kind == Kind.PASSING;
  }

  /** Whether the host itself said that nothing listens. */
  public boolean isRefusal() {
    return equals(REFUSED);
  }

  /** The failure of a job that cannot start, unless the obstacle may pass. */
  public Optional<Failure> verdict(String self, Member peer) {
    return switch (kind) {
      case PASSING -> Optional.empty();
      case CERTIFICATE -> Optional.of(new Failure(peer.name(), peer + " " + text, true));
      case PROXY ->
          Optional.of(new Failure(self, self + " cannot reach " + peer + ": " + text, true));
    };
  }
}
