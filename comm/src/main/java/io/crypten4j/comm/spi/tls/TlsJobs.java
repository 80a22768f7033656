package io.crypten4j.comm.spi.tls;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.mesh.Rendezvous;
import io.crypten4j.comm.internal.transport.ClusterTls;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.netty.handler.ssl.SslProvider;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which a party comes to a job over TLS. */
public final class TlsJobs {

  private TlsJobs() {}

  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options) {
    return connect(cluster, key, job, options, ClusterTls.fastestProvider());
  }

  /**
   * Like {@link #connect(Cluster, MemberKey, Job, NetworkOptions)}, for a member that chose its
   * port by binding it, so that nobody can take the port while the others are told of it.
   *
   * @param socket is bound, and is closed once the members are connected
   */
  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options, ServerSocketChannel socket) {
    Hello hello = Handshake.hello(job, options);
    return meet(
        endpoint(cluster, key, job, options, ClusterTls.fastestProvider()),
        job,
        hello,
        options.grace(),
        socket);
  }

  public static Communicator connect(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options, SslProvider provider) {
    return connect(cluster, key, job, options, provider, options.grace());
  }

  public static Communicator connect(
      Cluster cluster,
      MemberKey key,
      Job job,
      NetworkOptions options,
      SslProvider provider,
      Duration grace) {
    Hello hello = Handshake.hello(job, options);
    return meet(endpoint(cluster, key, job, options, provider), job, hello, grace, null);
  }

  /**
   * Tells the other members of a job that this party cannot take part, but not why, so that they
   * fail at once. Returns when all parties know, or at the connect time-out.
   */
  public static void withdraw(
      Cluster cluster, MemberKey key, String jobId, NetworkOptions options) {
    List<String> members = new ArrayList<>(cluster.parties());
    cluster.dealer().ifPresent(members::add);
    Job job = Job.of(jobId, members);
    Hello hello = Handshake.withdrawal(job, options);
    Endpoint endpoint = endpoint(cluster, key, job, options, ClusterTls.fastestProvider());
    try {
      meet(endpoint, job, hello, options.connectTimeout(), null).close();
    } catch (PeerException e) {
      // The job's failure is the aim.
    }
  }

  private static Endpoint endpoint(
      Cluster cluster, MemberKey key, Job job, NetworkOptions options, SslProvider provider) {
    Handshake.checkMembers(cluster, job, key.name());
    return new Endpoint(cluster, key, options, provider);
  }

  /** Takes over the endpoint. */
  private static Communicator meet(
      Endpoint endpoint,
      Job job,
      Hello hello,
      Duration grace,
      @Nullable ServerSocketChannel socket) {
    try {
      return new Rendezvous(endpoint, job, hello, grace).await(socket);
    } finally {
      endpoint.release();
    }
  }
}
