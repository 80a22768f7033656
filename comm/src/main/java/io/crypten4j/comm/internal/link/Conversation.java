package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Progress;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.failure.JobState;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.stream.Inbox;
import io.crypten4j.comm.internal.stream.SendQueue;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.spi.Causes;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the two ends of a link say over its {@link Line}. On each connection both first state what
 * they have received, and the other goes on from there. Event loop only.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Conversation implements Line.Traffic {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);

  private final JobState job;
  private final Inbox inbox;
  private final SendQueue queue;
  private final Runnable onPeerReady;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private @Nullable Line line;

  /** A connection on which the peer has yet to say what it has received. */
  private @Nullable Connection fresh;

  private boolean toldReady;
  private boolean peerSaidGoodbye;
  private boolean finished;

  Conversation(JobState job, Inbox inbox, SendQueue queue, Runnable onPeerReady) {
    this.job = job;
    this.inbox = inbox;
    this.queue = queue;
    this.onPeerReady = onPeerReady;
  }

  void start(Line own, Call first) {
    line = own;
    own.adopt(first.connection(), first.theirs());
  }

  boolean hasStarted() {
    return line != null;
  }

  boolean isBroken() {
    return line != null && line.isDown();
  }

  /** Completes when the last socket has closed, or none will come. Any thread may wait for it. */
  CompletableFuture<Boolean> ended() {
    return ended;
  }

  void tellReady() {
    toldReady = true;
    line().send(Frames.READY);
  }

  /** Sends a receipt and credit ahead of queued data. */
  void tellProgress() {
    if (line != null) {
      line.send(Frames.progress(queue.sent(), inbox.received(), inbox.consumed(), line.isDeaf()));
    }
  }

  /** Passes the job's failure on to the peer, unless that has left. */
  void abandon(Failure failure) {
    finish(failure, peerSaidGoodbye ? Connection::close : last -> last.refuse(failure));
  }

  @Override
  public void connected(Connection connection) {
    queue.pause();
    fresh = connection;
    tellProgress();
    if (toldReady) {
      line().send(Frames.READY);
    }
    if (peerSaidGoodbye) {
      line().send(Frames.END);
    }
  }

  @Override
  public void beat() {
    tellProgress();
  }

  @Override
  public void control(Control control) throws ProtocolException {
    switch (control.getKindCase()) {
      case PROGRESS -> progress(control.getProgress());
      case READY -> onPeerReady.run();
      case GOODBYE -> goodbye();
      case END -> end();
      case ABORT -> {
        job.fail(Frames.failure(control.getAbort()));
        finish(null, Connection::close);
      }
      default -> throw new ProtocolException("an unexpected control message");
    }
  }

  @Override
  public void data(ByteBuf buffer, int index, int length, boolean endsFrame)
      throws ProtocolException {
    line().hear();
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
    queue.pause();
    // The last read may have brought data.
    inbox.wake();
    String peer = line().peer();
    if (cause instanceof ProtocolException) {
      giveUp(new Failure(peer, peer + " sent " + job.self() + " " + cause.getMessage()));
    } else if (Causes.include(cause, OutOfMemoryError.class)) {
      giveUp(Failure.aborted(job.self(), "it ran out of memory for network buffers"));
    } else if (cause == null || Causes.include(cause, IOException.class)) {
      line().broke();
    } else {
      giveUp(line().lostForGood());
    }
  }

  /** Once either side has said goodbye, the rest of the job needs nothing from this link. */
  @Override
  public void giveUp(Failure reason) {
    if (!peerSaidGoodbye && !queue.saidGoodbye()) {
      job.fail(reason);
    } else if (!peerSaidGoodbye && !queue.isConfirmed()) {
      LOG.warn("the last data of {} may not have arrived: {}", job.self(), reason.message());
    }
    finish(
        reason,
        last -> {
          // A silent peer is sent the reason, but not waited for.
          job.failure().ifPresent(last::refuse);
          last.close();
        });
  }

  private void progress(Progress progress) throws ProtocolException {
    // Greetings that get through where data does not must not keep a link alive for ever.
    if (progress.getSent() <= inbox.received()) {
      line().hear();
    }
    if (fresh != null) {
      queue.resume(fresh, progress.getReceived());
      fresh = null;
    }
    queue.confirm(progress.getReceived(), progress.getConsumed());
    line().setPeerDeaf(progress.getDeaf());
  }

  /** A break can make the peer say it twice. */
  private void goodbye() {
    if (!peerSaidGoodbye) {
      peerSaidGoodbye = true;
      queue.discard();
      inbox.end();
      line().part();
      line().send(Frames.END);
    }
  }

  private void end() throws ProtocolException {
    if (!peerSaidGoodbye && !queue.saidGoodbye()) {
      throw new ProtocolException("an answer to a goodbye that was not said");
    }
    if (!peerSaidGoodbye) {
      line().send(Frames.END);
    }
    finish(null, Connection::close);
  }

  private void finish(@Nullable Failure reason, Consumer<Connection> hangUp) {
    if (finished) {
      return;
    }
    finished = true;
    queue.discard();
    Optional<Connection> last = line == null ? Optional.empty() : line.stop(reason);
    if (last.isPresent()) {
      last.get().channel().closeFuture().addListener(closed -> ended.complete(true));
      hangUp.accept(last.get());
    } else {
      ended.complete(true);
    }
  }

  private Line line() {
    return Objects.requireNonNull(line);
  }
}
