package io.crypten4j.federated.serving;

import io.crypten4j.comm.PeerException;

/**
 * The query has no answer for a reason that may pass: a member is away, or a server has no room.
 * The same client may ask again later.
 */
public class AskAgainException extends PeerException {
  private static final long serialVersionUID = 1;

  AskAgainException(String member, String message) {
    super(member, message);
  }
}
