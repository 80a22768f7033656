package io.crypten4j.comm.internal.mesh;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.failure.JobState;
import io.crypten4j.comm.internal.link.Call;
import io.crypten4j.comm.internal.link.Switchboard;
import io.crypten4j.comm.internal.link.TlsLink;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.crypten4j.comm.spi.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member's TLS links in one job, from the first connection to the last goodbye. */
@SuppressWarnings("FutureReturnValueIgnored") // These futures only signal; none can fail.
public final class TlsCommunicator implements Communicator {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);
  private static final long UNNOTICED_MILLIS = 2000;

  private final Endpoint endpoint;
  private final Switchboard switchboard;
  private final Job job;
  private final JobState state;
  private final Map<String, TlsLink> links = new LinkedHashMap<>();
  private final Set<String> met = ConcurrentHashMap.newKeySet();
  private final Set<String> ready = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Boolean> linked = new CompletableFuture<>();

  /** True once every member is connected to every other, false if the job failed before. */
  private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

  private final AtomicBoolean holdsEndpoint = new AtomicBoolean();

  public TlsCommunicator(Endpoint endpoint, Switchboard switchboard, Job job) {
    this.endpoint = endpoint;
    this.switchboard = switchboard;
    this.job = job;
    this.state = new JobState(endpoint.self().name());
    state.whenFailed(this::failed);
    for (String peer : job.members()) {
      if (!peer.equals(endpoint.self().name())) {
        links.put(peer, new TlsLink(state, endpoint, peer, () -> peerReady(peer)));
      }
    }
    if (links.isEmpty()) {
      linked.complete(true);
      settled.complete(true);
    }
  }

  @Override
  public String name() {
    return endpoint.self().name();
  }

  @Override
  public List<String> members() {
    return job.members();
  }

  @Override
  public TlsLink link(String peer) {
    TlsLink link = links.get(peer);
    if (link == null) {
      throw Names.noLink(name(), members(), peer);
    }
    return link;
  }

  @Override
  public void abort(String reason) {
    state.abort(reason);
  }

  @Override
  public void close() {
    if (!state.close()) {
      return;
    }
    links.values().forEach(TlsLink::wake);
    links.values().forEach(TlsLink::sayGoodbye);
    CompletableFuture<Void> ended =
        CompletableFuture.allOf(
            links.values().stream().map(TlsLink::ended).toArray(CompletableFuture<?>[]::new));
    try {
      // A peer that neither reads nor closes is alive and busy, or else the silence time-out acts.
      ended.get();
    } catch (InterruptedException e) {
      fail(Failure.interrupted(name()));
      ended.join();
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } finally {
      if (holdsEndpoint.getAndSet(false)) {
        endpoint.release();
      }
    }
  }

  public Job job() {
    return job;
  }

  /** Keeps the event loop running until {@link #close}. */
  public void claimEndpoint() {
    endpoint.retain();
    holdsEndpoint.set(true);
  }

  /** Runs the action when all this member's own links stand, before any peer is told so. */
  public void whenLinked(Runnable action) {
    linked.thenRun(action);
  }

  public void whenSettled(Runnable action) {
    settled.thenRun(action);
  }

  boolean awaitSettled(long millis) throws InterruptedException {
    try {
      settled.get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException | ExecutionException e) {
      return false;
    }
  }

  public boolean isReady() {
    return settled.getNow(false);
  }

  /** The peers that have not been met yet. */
  public List<String> absent() {
    return peersOutside(met);
  }

  /** The absent peers, or if there are none, those who still wait for someone themselves. */
  public List<String> awaited() {
    List<String> absent = absent();
    return absent.isEmpty() ? peersOutside(ready) : absent;
  }

  /** The peers whose links are broken at present. Event loop only. */
  List<String> cutOff() {
    return links.values().stream().filter(TlsLink::isBroken).map(TlsLink::peer).toList();
  }

  /** Notes that the peer has been met in vain, so that nobody waits to tell it of the failure. */
  void excuse(String peer) {
    met.add(peer);
  }

  /** Takes over a connection on which hellos have been exchanged. Event loop only. */
  public void attach(Call call, Hello ours) {
    String peer = call.peer();
    if (state.hasFailed()) {
      call.connection().refuse(state.failure().orElseThrow());
      met.add(peer);
      return;
    }
    link(peer).attach(call, ours, switchboard);
    met.add(peer);
    if (links.values().stream().allMatch(TlsLink::isAttached)) {
      linked.complete(true);
      links.values().forEach(TlsLink::tellReady);
    }
  }

  private void peerReady(String peer) {
    ready.add(peer);
    if (ready.size() == links.size()) {
      settled.complete(true);
    }
  }

  /** Fails the job, from any thread, and returns the first of its failures. */
  public Failure fail(Failure cause) {
    return state.fail(cause);
  }

  public Optional<Failure> failure() {
    return state.failure();
  }

  private void failed(Failure cause) {
    links.values().forEach(TlsLink::wake);
    endpoint.execute(() -> links.values().forEach(link -> link.abandon(cause)));
    settled.complete(false);
    if (isReady()) {
      endpoint.after(UNNOTICED_MILLIS, () -> warnIfUnnoticed(cause));
    }
  }

  /** A thread that is busy in the user's own code gets its exception only when it calls again. */
  private void warnIfUnnoticed(Failure cause) {
    if (!state.isClosed()) {
      LOG.warn("job '{}' has failed while {} is busy: {}", job.id(), name(), cause.message());
    }
  }

  private List<String> peersOutside(Set<String> set) {
    List<String> peers = new ArrayList<>(links.keySet());
    peers.removeAll(set);
    return peers;
  }
}
