package io.crypten4j.comm;

/**
 * Members could not start a job because their settings or cluster files differ, or one has
 * withdrawn. Another try would fail alike.
 */
public final class DisagreementException extends PeerException {
  private static final long serialVersionUID = 1L;

  /** The message must name the peer, and hold no data. */
  public DisagreementException(String peer, String message) {
    super(peer, message);
  }
}
