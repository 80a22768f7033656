package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Durations;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.netty.util.concurrent.Future;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a link connected. When its connection ends or falls silent, the line looks for the next
 * until the silence time-out. A silent one stays in use meanwhile, since the peer may only have
 * paused. Event loop only.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Line {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);

  /** Within one machine, a peer that lives is back almost at once. */
  private static final long LOCAL_PATIENCE_MILLIS = 500;

  /** How long a peer that has left gets to fetch an answer that a break may have taken. */
  private static final long PARTING_PATIENCE_MILLIS = 2000;

  /** What the line carries. */
  interface Traffic extends Connection.Owner {
    /** The connection takes the place of any earlier one. */
    void connected(Connection connection);

    void beat();

    /** No further connection will come. */
    void giveUp(Failure reason);
  }

  private final Endpoint endpoint;
  private final String peer;
  private final Traffic traffic;
  private final Recovery recovery;
  private final Heartbeat heartbeat;
  private @Nullable Connection connection;
  private @Nullable Future<?> patience;
  private Passage passage = Passage.RELAYED;
  private boolean peerIsDeaf;
  private boolean searching;
  private boolean parting;
  private boolean stopped;

  Line(Endpoint endpoint, Call first, Traffic traffic, Function<Line, Recovery> recovery) {
    this.endpoint = endpoint;
    this.peer = first.connection().peer();
    this.traffic = traffic;
    this.heartbeat =
        new Heartbeat(
            first.connection().channel().eventLoop(),
            endpoint.options().silenceTimeout(),
            first.theirs().getSilenceTimeoutMillis(),
            this::beat,
            () -> giveUp(isDown() ? lostForGood() : silent()));
    this.recovery = recovery.apply(this);
  }

  String self() {
    return endpoint.self().name();
  }

  String peer() {
    return peer;
  }

  Passage passage() {
    return passage;
  }

  /** Whether the connection has ended, and not just fallen silent. */
  boolean isDown() {
    return connection == null;
  }

  boolean isDeaf() {
    return heartbeat.isDeaf();
  }

  /** Goes on over a connection on which hellos have been exchanged. */
  void adopt(Connection next, Hello theirs) {
    if (connection != null) {
      connection.close();
    }
    if (searching && !parting) {
      LOG.info("{} has resumed its link to {}", self(), peer);
    }
    connection = next;
    passage = Passage.of(next.localAddress(), next.remoteAddress(), theirs);
    peerIsDeaf = false;
    endPatience();
    heartbeat.reconnected();
    updateSearch();
    next.handTo(traffic);
    traffic.connected(next);
  }

  /** The connection has ended. */
  void broke() {
    connection = null;
    boolean local = passage == Passage.LOCAL;
    if (local && parting) {
      giveUp(lostForGood());
      return;
    }
    if (local || parting) {
      long millis = local ? LOCAL_PATIENCE_MILLIS : PARTING_PATIENCE_MILLIS;
      patience = endpoint.schedule(millis, () -> giveUp(lostForGood()));
    } else {
      LOG.info("{} lost its connection to {}, and is trying to resume", self(), peer);
    }
    updateSearch();
  }

  /** Does nothing during a break. */
  void send(Control control) {
    if (connection != null && !stopped) {
      connection.send(control);
    }
  }

  void hear() {
    heartbeat.hear();
  }

  /** A black hole may swallow one direction only, and both sides must help to get past it. */
  void setPeerDeaf(boolean deaf) {
    peerIsDeaf = deaf;
    updateSearch();
  }

  /** The peer has sent all its data, so a break can no longer harm this side. */
  void part() {
    parting = true;
  }

  void giveUp(Failure reason) {
    if (!stopped) {
      traffic.giveUp(reason);
    }
  }

  /**
   * Ends the search and the heartbeat, and gives the last connection to be closed.
   *
   * @param reason is told to a peer that calls later
   */
  Optional<Connection> stop(@Nullable Failure reason) {
    stopped = true;
    heartbeat.stop();
    endPatience();
    updateSearch();
    recovery.forget(reason);
    return Optional.ofNullable(connection);
  }

  Failure lostForGood() {
    return new Failure(
        peer,
        "%s lost its connection to %s, which has died or been cut off%s"
            .formatted(self(), peer, passage == Passage.LOCAL ? "" : recovery.obstacle()));
  }

  private Failure silent() {
    return new Failure(
        peer,
        "%s heard nothing from %s for %s; it is frozen or cut off"
            .formatted(self(), peer, Durations.seconds(endpoint.options().silenceTimeout())));
  }

  private void beat() {
    updateSearch();
    if (connection != null && connection.channel().isWritable() && !parting) {
      traffic.beat();
    }
  }

  private void updateSearch() {
    boolean suspect = passage != Passage.LOCAL && (peerIsDeaf || isDeaf());
    boolean wanted = !stopped && (isDown() || suspect);
    if (wanted != searching) {
      searching = wanted;
      if (wanted) {
        recovery.start();
      } else {
        recovery.stop();
      }
    }
  }

  private void endPatience() {
    if (patience != null) {
      patience.cancel(false);
    }
  }
}
