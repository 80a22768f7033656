package io.crypten4j.federated.serving;

import io.crypten4j.comm.PeerException;

/** A server has no room for the query now. It may be asked again later. */
public final class QueueFullException extends PeerException {
  private static final long serialVersionUID = 1;

  QueueFullException(String server, String message) {
    super(server, message);
  }
}
