package io.crypten4j.federated;

import io.crypten4j.comm.PeerException;

/** A server's report did not meet the client's policy, so it was sent nothing. */
public final class AttestationException extends PeerException {
  private static final long serialVersionUID = 1L;

  /** The reason continues "its report ...". */
  public AttestationException(String server, String reason) {
    super(server, server + " is not trusted: its report " + reason);
  }
}
