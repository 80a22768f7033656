package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.internal.Durations;
import io.crypten4j.comm.internal.Wire.Control;
import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A {@link Link} over one {@link Connection}, whose events it handles on the event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class TlsLink implements Link, Connection.Owner {
  private static final long UNLIMITED_CREDIT = 1L << 60;

  private final TlsCommunicator mesh;
  private final Endpoint endpoint;
  private final String peer;
  private final Inbox inbox;
  private final SendQueue queue;
  private final Outbox outbox;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  // Event loop only.
  private @Nullable Connection connection;
  private boolean finished;

  TlsLink(TlsCommunicator mesh, Endpoint endpoint, String peer) {
    this.mesh = mesh;
    this.endpoint = endpoint;
    this.peer = peer;
    this.inbox = new Inbox(mesh, peer, bytes -> endpoint.execute(() -> tell(Frames.credit(bytes))));
    this.queue = new SendQueue(endpoint);
    this.outbox = new Outbox(queue, mesh::check);
  }

  @Override
  public String peer() {
    return peer;
  }

  @Override
  public void send(long[] words, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, words.length);
    outbox.send(words, offset, length);
  }

  @Override
  public void send(byte[] message) {
    outbox.send(message);
  }

  @Override
  public void receive(long[] into, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, into.length);
    inbox.receive(into, offset, length);
  }

  @Override
  public byte[] receive(int maxBytes) {
    return inbox.receive(maxBytes);
  }

  @Override
  public void flush() {
    mesh.check();
    outbox.flush();
  }

  @Override
  public void awaitBacklog(long maxBytes) {
    mesh.check();
    if (queue.backlog() + outbox.staged() > maxBytes) {
      outbox.flush();
      try {
        queue.awaitBacklog(Math.max(0, maxBytes), mesh::check);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw mesh.interrupted();
      }
    }
  }

  /** Makes this link's waiters look again at the state of the job. */
  void wake() {
    inbox.wake();
    queue.wake();
  }

  /** Queues a goodbye behind all data. The peer closes the socket when it gets that. */
  void sayGoodbye() {
    outbox.flush();
    outbox.discard();
    // A goodbye could overtake the abort, and the peer would then blame this member.
    if (!mesh.hasFailed()) {
      queue.add(Frames.encode(Endpoint.ALLOCATOR, Frames.GOODBYE), 0);
    }
    boolean running =
        endpoint.execute(
            () -> {
              inbox.discard();
              // A peer that is closing too must be able to get through its own queue.
              tell(Frames.credit(UNLIMITED_CREDIT));
            });
    if (!running) {
      ended.complete(true);
    }
  }

  /** Completes when the socket has closed, or none will come. */
  CompletableFuture<Boolean> ended() {
    return ended;
  }

  void attach(Connection established, long peerSilenceMillis) {
    connection = established;
    established.handTo(this);
    established.channel().closeFuture().addListener(closed -> ended.complete(true));
    queue.attach(established);
    Heartbeat.start(established, endpoint.options(), peerSilenceMillis, this::silent);
  }

  boolean isAttached() {
    return connection != null;
  }

  /** Sends a control message ahead of queued data. */
  void tell(Control control) {
    if (connection != null && !finished) {
      connection.send(control);
    }
  }

  /** Drops all data, and passes the failure on to the peer. */
  void abandon(Failure failure) {
    queue.discard();
    outbox.discard();
    inbox.discard();
    if (connection == null) {
      ended.complete(true);
    } else if (!finished) {
      finished = true;
      connection.refuse(failure);
    }
  }

  @Override
  public void control(Control control) throws ProtocolException {
    switch (control.getKindCase()) {
      case CREDIT -> queue.credit(control.getCredit());
      case READY -> mesh.peerReady(peer);
      case GOODBYE -> {
        hangUp();
        inbox.end();
      }
      case ABORT -> {
        mesh.fail(Frames.failure(control.getAbort()));
        hangUp();
      }
      default -> throw new ProtocolException("an unexpected control message");
    }
  }

  @Override
  public void data(ByteBuf buffer, int index, int length, boolean endsFrame)
      throws ProtocolException {
    inbox.add(buffer, index, length, endsFrame);
  }

  @Override
  public void readComplete() {
    inbox.wake();
  }

  @Override
  public void writable() {
    queue.schedule();
  }

  @Override
  public void lost(@Nullable Throwable cause) {
    // After our goodbye, the peer is meant to hang up.
    if (!queue.saidGoodbye()) {
      mesh.fail(explain(cause));
    }
    hangUp();
  }

  private Failure explain(@Nullable Throwable cause) {
    String self = mesh.name();
    if (cause instanceof ProtocolException) {
      return new Failure(peer, peer + " sent " + self + " " + cause.getMessage());
    } else if (Causes.include(cause, OutOfMemoryError.class)) {
      return Failure.aborted(self, "it ran out of memory for network buffers");
    }
    return new Failure(
        peer, self + " lost its connection to " + peer + ", which has died or been cut off");
  }

  private void silent() {
    String timeout = Durations.seconds(endpoint.options().silenceTimeout());
    mesh.fail(
        new Failure(
            peer,
            "%s heard nothing from %s for %s; it is frozen or cut off"
                .formatted(mesh.name(), peer, timeout)));
    // Once it has been sent the reason, a silent peer is not waited for.
    endpoint.execute(this::hangUp);
  }

  private void hangUp() {
    finished = true;
    queue.discard();
    Objects.requireNonNull(connection).close();
  }
}
