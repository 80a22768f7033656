package io.crypten4j.comm.internal.link;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.transport.Acceptor;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.crypten4j.comm.internal.transport.Port;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes the calls to one member. A call that shows a link's id and its peer's key resumes that
 * link; no other can. Event loop only, but for {@link #open} and {@link #sawUnknownCertificate}.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Switchboard {
  /** Takes the calls that start a link, while the member is connecting jobs. */
  public interface Desk {
    void admit(Call call);

    /**
     * Whether a link of this job could be nowhere else, such as in another of the member's runs.
     */
    boolean isOnlyHomeOf(String jobId);
  }

  private record Key(String peer, ByteString linkId) {}

  private static final long REMEMBER_MILLIS = 60_000;

  private final Endpoint endpoint;
  private final Acceptor acceptor;
  private final Port port;
  private final Map<Key, Callback> links = new HashMap<>();

  /** Why links have failed of late, for a peer that a break kept from hearing it. */
  private final Map<Key, Failure> failed = new HashMap<>();

  private volatile @Nullable Desk desk;

  public Switchboard(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.acceptor = new Acceptor(endpoint.self().name(), this::route);
    this.port = new Port(endpoint, acceptor::greet);
  }

  /** Listens on the socket if there is one, and else on this member's address. */
  public void open(Desk opened, @Nullable ServerSocketChannel socket) {
    desk = opened;
    port.hold(socket);
  }

  /** Takes no new link, and frees the port unless a link is broken. */
  public void closeDesk() {
    desk = null;
    port.release();
    acceptor.dropAll();
  }

  public boolean sawUnknownCertificate() {
    return acceptor.sawUnknownCertificate();
  }

  /** Keeps the line for the peer that has dialled it. */
  Recovery register(Line line, Hello ours, Hello theirs) {
    Callback callback = new Callback(new Key(line.peer(), theirs.getLinkId()), line, ours);
    if (theirs.getLinkId().size() == Handshake.LINK_ID_BYTES) {
      links.put(callback.key, callback);
    }
    return callback;
  }

  private void route(Connection connection, Hello hello) {
    String peer = connection.peer();
    Key key = new Key(peer, hello.getLinkId());
    Callback known = links.get(key);
    Failure failure = failed.get(key);
    if (known != null) {
      known.answer(connection, hello);
    } else if (failure != null) {
      connection.refuse(failure);
    } else {
      routeUnknown(connection, hello);
    }
  }

  private void routeUnknown(Connection connection, Hello hello) {
    String peer = connection.peer();
    if (!hello.getResuming()) {
      giveUpEarlierRuns(peer, hello.getJobId());
    }
    Desk open = desk;
    if (open != null && !hello.getResuming()) {
      open.admit(new Call(connection, hello, null));
    } else if (open != null && open.isOnlyHomeOf(hello.getJobId())) {
      connection.refuse(Failure.restarted(endpoint.self().name(), peer));
    } else {
      // It wants another of this member's jobs, and will try until that has the port.
      connection.close();
    }
  }

  /** A peer that starts a job afresh will not come back to its broken link in the same job. */
  private void giveUpEarlierRuns(String peer, String jobId) {
    for (Callback link : List.copyOf(links.values())) {
      if (link.key.peer().equals(peer)
          && link.ours.getJobId().equals(jobId)
          && link.line.isDown()) {
        link.line.giveUp(Failure.restarted(peer, endpoint.self().name()));
      }
    }
  }

  private void forgetLater(Key key) {
    endpoint.schedule(REMEMBER_MILLIS, () -> failed.remove(key));
  }

  /** The {@link Recovery} of the side that is dialled. */
  private final class Callback implements Recovery {
    private final Key key;
    private final Line line;
    private final Hello ours;

    Callback(Key key, Line line, Hello ours) {
      this.key = key;
      this.line = line;
      this.ours = ours;
    }

    /** A caller that is not resuming has missed the first answer. */
    void answer(Connection connection, Hello theirs) {
      connection.greet(
          ours.toBuilder().setLinkId(key.linkId()).setResuming(theirs.getResuming()).build());
      line.adopt(connection, theirs);
    }

    @Override
    public void start() {
      port.startWaiting();
    }

    @Override
    public void stop() {
      port.stopWaiting();
    }

    @Override
    public void forget(@Nullable Failure reason) {
      if (links.remove(key, this) && reason != null) {
        failed.put(key, reason);
        forgetLater(key);
      }
    }
  }
}
