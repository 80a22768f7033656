package io.crypten4j.federated.internal;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.PinnedTls;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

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
        && e.getStatus().getCode() != Status.Code.UNIMPLEMENTED
        && e.getStatus().getCode() != Status.Code.PERMISSION_DENIED;
  }

  static boolean isImpostor(StatusRuntimeException e) {
    return causedBy(e, PinnedTls.UnknownCertificateException.class);
  }

  static PeerException explain(StatusRuntimeException e, Member server, String caller) {
    String what;
    if (e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
      what = "did not answer in time";
    } else if (isImpostor(e)) {
      what = "has another certificate than the roster gives it";
    } else if (PinnedTls.wasRefused(e)
        || e.getStatus().getCode() == Status.Code.PERMISSION_DENIED) {
      what = "did not let " + caller + " in; its roster must list this key";
    } else if (e.getStatus().getCode() == Status.Code.UNIMPLEMENTED) {
      what = "does not offer this service";
    } else if (isUnreachable(e)) {
      what = "cannot be reached: it has stopped, is cut off, or does not list " + caller;
    } else {
      what = "failed (" + e.getStatus().getCode() + ")";
    }
    PeerException failure = new PeerException(server.name(), server + " " + what);
    failure.initCause(e);
    return failure;
  }

  /** gRPC calls a closed socket UNKNOWN if a write notices it before a read does. */
  static boolean isUnreachable(StatusRuntimeException e) {
    return e.getStatus().getCode() == Status.Code.UNAVAILABLE || causedBy(e, IOException.class);
  }

  private static boolean causedBy(@Nullable Throwable error, Class<?> kind) {
    return error != null && (kind.isInstance(error) || causedBy(error.getCause(), kind));
  }
}
