package io.crypten4j.comm;

/** Another member failed, fell silent, disagreed or could not be reached. */
public class PeerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String peer;

  /** The message must name the peer, and hold no data. */
  public PeerException(String peer, String message) {
    super(message);
    this.peer = peer;
  }

  /** The member at fault, as far as this one can tell. */
  public String peer() {
    return peer;
  }
}
