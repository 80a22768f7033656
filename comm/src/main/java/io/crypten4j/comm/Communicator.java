package io.crypten4j.comm;

import java.util.List;

/** One member's connections to the others in a job. Implement it to plug in another transport. */
public interface Communicator extends AutoCloseable {
  /** This member's name. */
  String name();

  /** Every member of the job, this one included, in the same order at all of them. */
  List<String> members();

  /** The link to another member. */
  Link link(String peer);

  /**
   * Fails the job: wakes every local wait, and tells the peers why. Any thread may call it.
   *
   * @param reason is sent to the peers, so it must hold no data
   */
  void abort(String reason);

  /** Delivers what is queued, then releases the connections. */
  @Override
  void close();
}
