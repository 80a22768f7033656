package io.crypten4j.federated.serving;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.tls.TlsJobs;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.wire.ServingEmpty;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Tells members that the service has ended, when there is no session to say it in. They would take
 * silence for a death, and wait. One that cannot be reached is not told.
 */
final class Farewell {
  static final String STOPPED = "stopped";
  static final String FAILED = "failed";

  /** The dealer takes nothing but jobs, so it gets an empty one with this term. */
  private static final String TERM = "end of the service";

  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Farewell() {}

  static void toAll(Roster roster, MemberKey key, ServerOptions options, String how) {
    Roster routed = options.settings().network().proxy().map(roster::withProxy).orElse(roster);
    Stream<Runnable> servers =
        roster.cluster().parties().stream()
            .filter(name -> !name.equals(key.name()))
            .map(name -> () -> toServer(routed, key, name));
    Stream.concat(servers, Stream.of(() -> toDealer(roster, key, options, how)))
        .map(
            task ->
                CompletableFuture.runAsync(
                    task, work -> new Thread(work, "crypten-farewell").start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** For a model that turns out to be unusable, while the other servers are still starting. */
  static void beforeServing(Roster roster, MemberKey key, ServerOptions options) {
    TlsJobs.withdraw(
        roster.cluster(),
        key,
        options.job(),
        options.settings().network().withConnectTimeout(PATIENCE));
    toDealer(roster, key, options, FAILED);
  }

  private static void toServer(Roster roster, MemberKey key, String server) {
    try {
      AttestedChannel.tellUnattested(
          roster,
          key,
          server,
          PATIENCE,
          channel -> ServingGrpc.newBlockingStub(channel).stop(ServingEmpty.getDefaultInstance()));
    } catch (PeerException | StatusRuntimeException | IllegalArgumentException ignored) {
      // It is the one that is away or has ended already, or the certificate here has expired.
    }
  }

  static void toDealer(Roster roster, MemberKey key, ServerOptions options, String how) {
    Cluster cluster = roster.cluster();
    Optional<Member> dealer =
        cluster.dealer().map(cluster::member).filter(member -> !member.isOutboundOnly());
    NetworkOptions network = options.settings().network().withConnectTimeout(PATIENCE);
    if (!options.settings().protocol().hasDealer()
        || dealer.isEmpty()
        || (network.proxy().isEmpty() && !listens(dealer.get()))) {
      return;
    }
    Job job =
        Job.of(options.job(), List.of(key.name(), dealer.get().name()))
            .withTerms(Map.of(TERM, how));
    // On its usual port, a server that waits for this one would dial in and spoil the job.
    try (ServerSocketChannel elsewhere = ServerSocketChannel.open()) {
      elsewhere.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      TlsJobs.connect(cluster, key, job, network, elsewhere).close();
    } catch (PeerException | IOException | IllegalArgumentException ignored) {
      // It has gone meanwhile or is frozen, or the certificate here has expired.
    }
  }

  /** How the service ended, if this job is a farewell. */
  static Optional<String> in(Job job) {
    return Optional.ofNullable(job.terms().get(TERM));
  }

  /** A job would wait for a dealer that is not there. */
  private static boolean listens(Member dealer) {
    try {
      return Arrays.stream(InetAddress.getAllByName(dealer.host()))
          .anyMatch(host -> listens(new InetSocketAddress(host, dealer.port())));
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private static boolean listens(InetSocketAddress address) {
    try (Socket probe = new Socket()) {
      probe.connect(address, (int) PATIENCE.toMillis());
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
