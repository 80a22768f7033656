package io.crypten4j.comm;

import io.crypten4j.comm.spi.tls.TlsJobs;

/** Connects members that are separate processes, by mutual TLS 1.3 pinned to a {@link Cluster}. */
public final class TlsNetwork {
  private TlsNetwork() {}

  /**
   * Joins a job as the key's member, and returns once all its members are connected to each other.
   * They may start in any order. This member listens on its port until then, and again while a
   * broken connection is being resumed.
   *
   * @throws PeerException if a member does not come in time, is not the one in the cluster, or
   *     states a different job
   * @throws IllegalArgumentException if the key or the job's members do not fit the cluster
   * @throws java.io.UncheckedIOException if this member's port is taken
   */
  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options) {
    return TlsJobs.connect(cluster, key, job, options);
  }
}
