package io.crypten4j.federated.serving;

/** A server has no room for the query now. It may be asked again later. */
public final class QueueFullException extends AskAgainException {
  private static final long serialVersionUID = 1;

  QueueFullException(String server, String message) {
    super(server, message);
  }
}
