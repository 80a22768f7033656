package io.crypten4j.comm.internal.mesh;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Durations;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.link.Call;
import io.crypten4j.comm.internal.link.Switchboard;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Dialler;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.crypten4j.comm.internal.transport.Obstacle;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member's wait for the others of a job. */
public final class Rendezvous implements Switchboard.Desk {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);
  private static final long FIRST_NOTICE_MILLIS = 3000;
  private static final long NOTICE_MILLIS = 30_000;

  private final Endpoint endpoint;
  private final Job job;
  private final String self;
  private final Hello hello;
  private final Duration grace;
  private final TlsCommunicator mesh;
  private final Switchboard switchboard;
  private final Map<String, Dialler> diallers = new HashMap<>();
  private final long start = System.nanoTime();

  public Rendezvous(Endpoint endpoint, Job job, Hello hello, Duration grace) {
    this.endpoint = endpoint;
    this.job = job;
    this.self = endpoint.self().name();
    this.hello = hello;
    this.grace = grace;
    this.switchboard = new Switchboard(endpoint);
    this.mesh = new TlsCommunicator(endpoint, switchboard, job);
    for (String name : job.members()) {
      Member peer = endpoint.cluster().member(name);
      if (dials(endpoint.self(), peer)) {
        diallers.put(name, Dialler.of(endpoint, peer, hello, new Greeting(peer)));
      }
    }
  }

  /**
   * A member without an address dials all others. Otherwise parties dial the dealer, and each other
   * by name, so that members whose lists differ still meet, and learn that they do.
   */
  private static boolean dials(Member from, Member to) {
    if (from.isOutboundOnly() || to.isOutboundOnly()) {
      return !to.isOutboundOnly();
    }
    return !from.isDealer() && (to.isDealer() || from.name().compareTo(to.name()) > 0);
  }

  public Communicator await(@Nullable ServerSocketChannel socket) {
    mesh.claimEndpoint();
    boolean connected = false;
    try {
      switchboard.open(this, socket);
      mesh.whenLinked(() -> endpoint.run(switchboard::closeDesk));
      endpoint.execute(() -> diallers.values().forEach(Dialler::dial));
      awaitMembers();
      connected = true;
      return mesh;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw mesh.fail(Failure.interrupted(self)).toException();
    } finally {
      endpoint.execute(() -> diallers.values().forEach(Dialler::stop));
      if (!connected) {
        mesh.abort("it could not connect");
        mesh.close();
      }
    }
  }

  private void awaitMembers() throws InterruptedException {
    long timeout = endpoint.options().connectTimeout().toMillis();
    long nextNotice = FIRST_NOTICE_MILLIS;
    while (!mesh.awaitSettled(Math.min(nextNotice, timeout) - elapsedMillis())) {
      if (elapsedMillis() >= timeout) {
        throw mesh.fail(timedOut()).toException();
      }
      if (elapsedMillis() >= nextNotice) {
        LOG.info("{} is waiting for {}", self, describe(mesh.awaited()));
        nextNotice += NOTICE_MILLIS;
      }
    }
    if (!mesh.isReady()) {
      tellLatecomers(Math.min(timeout, elapsedMillis() + grace.toMillis()));
      throw mesh.failure().orElseThrow().toException();
    }
  }

  private void tellLatecomers(long untilMillis) throws InterruptedException {
    endpoint
        .cluster()
        .dealer()
        .map(diallers::get)
        .ifPresent(dealer -> endpoint.execute(dealer::windDown));
    while (elapsedMillis() < untilMillis) {
      List<String> parties = mesh.absent();
      endpoint.cluster().dealer().ifPresent(parties::remove);
      if (parties.isEmpty()) {
        return;
      }

      Thread.sleep(20);
    }
  }

  @Override
  public boolean isOnlyHomeOf(String jobId) {
    return job.id().equals(jobId);
  }

  @Override
  public void admit(Call call) {
    if (call.theirs().getOffer()) {
      takeOffer(call);
      return;
    }
    String peer = call.peer();
    Connection connection = call.connection();
    Optional<Failure> difference = Handshake.compare(self, job, peer, call.theirs());
    if (!job.members().contains(peer) && !call.theirs().getJobId().equals(job.id())) {
      connection.refuse(new Failure(self, self + " is busy connecting another job"));
    } else if (!mesh.absent().contains(peer) && job.members().contains(peer)) {
      if (mesh.failure().isPresent()) {
        // It has started anew, and can wait for this member to do so too.
        connection.close();
      } else {
        connection.refuse(new Failure(peer, peer + " is already connected to " + self));
      }
    } else if (difference.isPresent() || !job.members().contains(peer)) {
      Failure failure = difference.orElse(new Failure(peer, peer + " is not in the job"));
      // The peer words the difference from its own side.
      call.answer(hello);
      connection.refuse(failure);
      mesh.excuse(peer);
      mesh.fail(failure);
    } else {
      call.answer(hello);
      mesh.attach(call, hello);
    }
  }

  /** A dealer without an address keeps calling, whether or not this job has a use for it. */
  private void takeOffer(Call call) {
    String peer = call.peer();
    if (mesh.absent().contains(peer) && endpoint.cluster().member(peer).isDealer()) {
      Handshake.compareVersion(self, peer, call.theirs()).ifPresent(mesh::fail);
      call.answer(hello);
      mesh.attach(call, hello);
    } else {
      call.connection().close();
    }
  }

  private Failure timedOut() {
    List<String> awaited = mesh.awaited();
    String message =
        "%s gave up after %s of waiting for %s"
            .formatted(
                self, Durations.seconds(endpoint.options().connectTimeout()), describe(awaited));
    if (switchboard.sawUnknownCertificate()) {
      message += "; it refused a certificate that is not in its cluster file";
    }
    return new Failure(awaited.isEmpty() ? self : awaited.get(0), message);
  }

  private String describe(List<String> peers) {
    return peers.stream().map(this::describe).collect(Collectors.joining(" and "));
  }

  private String describe(String peer) {
    Dialler dialler = diallers.get(peer);
    if (!mesh.absent().contains(peer)) {
      return peer + " to reach the other members";
    } else if (dialler == null) {
      return peer + " to connect to " + endpoint.self().address();
    }
    return endpoint.cluster().member(peer) + " (" + dialler.obstacle().text() + ")";
  }

  private long elapsedMillis() {
    return (System.nanoTime() - start) / 1_000_000;
  }

  /** What comes of dialling one peer. */
  private final class Greeting implements Dialler.Caller {
    private final Member peer;

    Greeting(Member peer) {
      this.peer = peer;
    }

    @Override
    public void answered(Connection connection, Hello answer) {
      if (mesh.link(peer.name()).isAttached()) {
        // Its cluster file differs, and it has called first.
        connection.close();
        return;
      }
      Handshake.compare(self, job, peer.name(), answer).ifPresent(mesh::fail);
      mesh.attach(new Call(connection, answer, dialler()), hello);
    }

    @Override
    public void refused(Failure reason) {
      dialler().stop();
      mesh.excuse(peer.name());
      mesh.fail(reason);
    }

    @Override
    public void hindered(Obstacle obstacle) {
      obstacle.verdict(self, peer).ifPresent(this::refused);
    }

    private Dialler dialler() {
      return Objects.requireNonNull(diallers.get(peer.name()));
    }
  }
}
