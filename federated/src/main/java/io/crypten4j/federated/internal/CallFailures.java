package io.crypten4j.federated.internal;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Causes;
import io.crypten4j.comm.spi.PinnedTls;
import io.crypten4j.comm.spi.Proxies;
import io.crypten4j.comm.spi.Validity;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Optional;

/** Says why a call did not reach a server, and whether a later one might. */
public final class CallFailures {
  private CallFailures() {}

  /**
   * Whether a failure of an {@link AttestedChannel} is one that a restart or a pause of the server
   * would cause.
   */
  public static boolean mayPass(PeerException failure) {
    return failure.getCause() instanceof StatusRuntimeException status && mayPass(status);
  }

  static boolean mayPass(StatusRuntimeException e) {
    return !PinnedTls.wasRefused(e)
        && !isImpostor(e)
        && !proxyRefuses(e)
        && e.getStatus().getCode() != Status.Code.UNIMPLEMENTED
        && e.getStatus().getCode() != Status.Code.PERMISSION_DENIED;
  }

  static boolean isImpostor(StatusRuntimeException e) {
    return Causes.include(e, PinnedTls.UnknownCertificateException.class);
  }

  private static boolean proxyRefuses(StatusRuntimeException e) {
    return Proxies.denial(e).filter(Proxies.Denial::isFinal).isPresent();
  }

  static PeerException explain(
      StatusRuntimeException e, String server, Routes routes, MemberKey key) {
    String caller = key.name();
    Optional<Proxies.Denial> denial = Proxies.denial(e);
    String what;
    if (e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
      what = "did not answer in time";
    } else if (isImpostor(e)) {
      what = "has another certificate than the roster gives it";
    } else if (PinnedTls.wasRefused(e)
        || e.getStatus().getCode() == Status.Code.PERMISSION_DENIED) {
      // By the server's clock, the certificate may have ended already.
      what =
          "did not let "
              + caller
              + " in; its roster must list this key"
              + Validity.warning(key.certificate()).map(text -> ", and " + text).orElse("");
    } else if (denial.isPresent()) {
      what = "cannot be reached: " + denial.get().text();
    } else if (Causes.include(e, UnknownHostException.class)) {
      what = "cannot be reached: unknown host";
    } else if (e.getStatus().getCode() == Status.Code.UNIMPLEMENTED) {
      what = "does not offer this service";
    } else if (isUnreachable(e)) {
      what = "cannot be reached: it has stopped, is cut off, or does not list " + caller;
    } else {
      what = "failed (" + e.getStatus().getCode() + ")";
    }
    PeerException failure = new PeerException(server, routes + " " + what);
    failure.initCause(e);
    return failure;
  }

  /** gRPC calls a closed socket UNKNOWN if a write notices it before a read does. */
  static boolean isUnreachable(StatusRuntimeException e) {
    return e.getStatus().getCode() == Status.Code.UNAVAILABLE
        || Causes.include(e, IOException.class);
  }
}
