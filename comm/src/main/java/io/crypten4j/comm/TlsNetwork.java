package io.crypten4j.comm;

import io.crypten4j.comm.internal.Wire.Control;
import io.netty.handler.ssl.SslProvider;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Connects members that are separate processes, by mutual TLS 1.3 pinned to a {@link Cluster}. */
public final class TlsNetwork {
  private TlsNetwork() {}

  /**
   * Joins a job as the key's member, and returns once all its members are connected to each other.
   * They may start in any order. This member listens on its port until then.
   *
   * @throws PeerException if a member does not come in time, is not the one in the cluster, or
   *     states a different job
   * @throws IllegalArgumentException if the key or the job's members do not fit the cluster
   * @throws java.io.UncheckedIOException if this member's port is taken
   */
  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options) {
    return connect(cluster, key, job, options, PinnedTls.fastestProvider());
  }

  /**
   * Like {@link #connect(Cluster, MemberKey, Job, NetworkOptions)}, for a member that chose its
   * port by binding it, so that nobody can take the port while the others are told of it.
   *
   * @param socket is bound, and is closed once the members are connected
   */
  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options, ServerSocketChannel socket) {
    Control hello = Handshake.hello(job, options);
    return meet(cluster, key, job, options, PinnedTls.fastestProvider(), hello, socket);
  }

  static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options, SslProvider provider) {
    return meet(cluster, key, job, options, provider, Handshake.hello(job, options), null);
  }

  /**
   * Tells the other members of a job that this party cannot take part, but not why, so that they
   * fail at once. Returns when all parties know, or at the connect time-out.
   */
  public static void withdraw(
      Cluster cluster, MemberKey key, String jobId, NetworkOptions options) {
    List<String> members = new ArrayList<>(cluster.parties());
    cluster.dealer().ifPresent(members::add);
    Job job = new Job(jobId, members, new TreeMap<>());
    Control hello = Handshake.withdrawal(job, options);
    try {
      meet(cluster, key, job, options, PinnedTls.fastestProvider(), hello, null).close();
    } catch (PeerException e) {
      // The job's failure is the aim.
    }
  }

  private static Communicator meet(
      Cluster cluster,
      MemberKey key,
      Job job,
      NetworkOptions options,
      SslProvider provider,
      Control hello,
      @Nullable ServerSocketChannel socket) {
    checkMembers(cluster, job, key.name());
    Endpoint endpoint = new Endpoint(cluster, key, options, provider);
    try {
      return new Rendezvous(endpoint, job, hello).await(socket);
    } finally {
      endpoint.release();
    }
  }

  static void checkMembers(Cluster cluster, Job job, String required) {
    for (String name : job.members()) {
      cluster.member(name);
    }
    if (!job.members().contains(required)) {
      throw new IllegalArgumentException(
          "%s is not in job '%s', whose members are %s"
              .formatted(required, job.id(), job.members()));
    }
  }
}
