package io.crypten4j.comm;

/**
 * An ordered stream of messages to and from one peer. One thread may send while another receives.
 *
 * <p>Every method throws {@link PeerException} once any link of the same {@link Communicator} has
 * failed, so that nobody waits for a member who is itself waiting for a dead one.
 */
public interface Link {
  /** The name of the member at the other end. */
  String peer();

  /**
   * Copies the words and queues them as one message. It never waits for the peer, so two members
   * may both send before either receives. Small messages stay queued until {@link #flush}.
   */
  void send(long[] words, int offset, int length);

  /** Queues a control message, in order with the words. */
  void send(byte[] message);

  /** Waits for the next message, which must be exactly {@code length} words. Does not flush. */
  void receive(long[] into, int offset, int length);

  /** Waits for the next message, which must be a control message of at most {@code maxBytes}. */
  byte[] receive(int maxBytes);

  /** Starts sending all that is queued, without waiting. Cheap when nothing is. */
  void flush();

  /** Flushes and waits if more than {@code maxBytes} are queued: back-pressure for a producer. */
  void awaitBacklog(long maxBytes);
}
