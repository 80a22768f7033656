package io.crypten4j.comm;

import java.util.List;
import java.util.Optional;

/**
 * One member's connections to the others in a job. Implement it to plug in another transport.
 *
 * <p>Every member calls a collective, with arrays of the same length. Collectives flush what they
 * send, take one round, and leave their arguments unchanged. They hide nothing: words travel as
 * they are given.
 */
public interface Communicator extends AutoCloseable {
  /** This member's name. */
  String name();

  /** Every member of the job, this one included, in the same order at all of them. */
  List<String> members();

  /** The link to another member. */
  Link link(String peer);

  /**
   * Fails the job: wakes every local wait, and tells the peers why. Any thread may call it. Only
   * the first failure of a job is reported, and after {@link #close} it does nothing.
   *
   * @param reason is sent to the peers, so it must hold no data
   */
  void abort(String reason);

  /** Delivers what is queued, then releases the connections. */
  @Override
  void close();

  /** Sends the words to one peer now, without waiting for it. */
  default void send(String peer, long[] words) {
    Link link = link(peer);
    link.send(words, 0, words.length);
    link.flush();
  }

  /** Waits for the peer's next message, which must be {@code length} words. */
  default long[] receive(String peer, int length) {
    long[] words = new long[length];
    link(peer).receive(words, 0, length);
    return words;
  }

  /** Returns the root's words at every member. The others' arrays only give the length. */
  default long[] broadcast(String root, long[] words) {
    if (!root.equals(name())) {
      return receive(root, words.length);
    }
    Collectives.sendToAll(this, words);
    return words.clone();
  }

  /**
   * Returns this member's part of the root's list.
   *
   * @param parts {@code length} words for each member, in order; read at the root only
   */
  default long[] scatter(String root, List<long[]> parts, int length) {
    return root.equals(name()) ? Collectives.deal(this, parts, length) : receive(root, length);
  }

  /** Returns every member's words, in order, at the root, and an empty list elsewhere. */
  default List<long[]> gather(String root, long[] words) {
    if (root.equals(name())) {
      return Collectives.collect(this, words);
    }
    send(root, words);
    return List.of();
  }

  /** Returns every member's words, in order, at every member. */
  default List<long[]> allGather(long[] words) {
    Collectives.sendToAll(this, words);
    return Collectives.collect(this, words);
  }

  /** Returns the combination of all members' words at the root, and nothing elsewhere. */
  default Optional<long[]> reduce(String root, long[] words, Reduction reduction) {
    if (root.equals(name())) {
      return Optional.of(Collectives.combine(this, words, reduction));
    }
    send(root, words);
    return Optional.empty();
  }

  /** Returns the combination of all members' words at every member. */
  default long[] allReduce(long[] words, Reduction reduction) {
    Collectives.sendToAll(this, words);
    return Collectives.combine(this, words, reduction);
  }

  /** Waits until every member has called it. */
  default void barrier() {
    allGather(new long[0]);
  }

  /**
   * A view whose collectives span only the given members, this one among them. It shares this
   * communicator's links: aborting it fails the whole job, and closing it does nothing.
   */
  default Communicator among(List<String> group) {
    return new Subgroup(this, group);
  }
}
