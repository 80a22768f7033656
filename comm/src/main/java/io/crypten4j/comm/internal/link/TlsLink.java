package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.failure.JobState;
import io.crypten4j.comm.internal.stream.Inbox;
import io.crypten4j.comm.internal.stream.Outbox;
import io.crypten4j.comm.internal.stream.SendQueue;
import io.crypten4j.comm.internal.transport.Dialler;
import io.crypten4j.comm.internal.transport.Endpoint;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A {@link Link} over TLS, which a break of its connection does not end. */
public final class TlsLink implements Link {
  private final JobState job;
  private final Endpoint endpoint;
  private final String peer;
  private final Inbox inbox;
  private final SendQueue queue;
  private final Outbox outbox;
  private final Conversation conversation;

  public TlsLink(JobState job, Endpoint endpoint, String peer, Runnable onPeerReady) {
    this.job = job;
    this.endpoint = endpoint;
    this.peer = peer;
    this.inbox = new Inbox(job, peer, () -> endpoint.execute(this::grantCredit));
    this.queue = new SendQueue(endpoint);
    this.outbox = new Outbox(queue, job::check);
    this.conversation = new Conversation(job, inbox, queue, onPeerReady);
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
    job.check();
    outbox.flush();
  }

  @Override
  public void awaitBacklog(long maxBytes) {
    job.check();
    if (queue.backlog() + outbox.staged() > maxBytes) {
      outbox.flush();
      try {
        queue.awaitBacklog(Math.max(0, maxBytes), job::check);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw job.interrupted();
      }
    }
  }

  /** Makes this link's waiters look again at the state of the job. */
  public void wake() {
    inbox.wake();
    queue.wake();
  }

  /** Queues a goodbye behind all data, and drops what has not been read. */
  public void sayGoodbye() {
    outbox.flush();
    outbox.discard();
    // A goodbye could overtake the abort, and the peer would then blame this member.
    if (!job.hasFailed()) {
      queue.addGoodbye();
    }
    if (!endpoint.execute(inbox::discard)) {
      ended().complete(true);
    }
  }

  /** Completes when the last socket has closed, or none will come. */
  public CompletableFuture<Boolean> ended() {
    return conversation.ended();
  }

  /** Takes over the link's first connection. This and the methods below run on the event loop. */
  public void attach(Call call, Hello ours, Switchboard switchboard) {
    Dialler dialler = call.dialler();
    Function<Line, Recovery> recovery =
        dialler == null
            ? line -> switchboard.register(line, ours, call.theirs())
            : line ->
                new Redial(line, dialler, ours.getJobId(), endpoint.options().silenceTimeout());
    conversation.start(new Line(endpoint, call, conversation, recovery), call);
  }

  public boolean isAttached() {
    return conversation.hasStarted();
  }

  /** Whether its connection has ended, and no other has come since. */
  public boolean isBroken() {
    return conversation.isBroken();
  }

  /** Tells the peer that all this member's links stand. */
  public void tellReady() {
    conversation.tellReady();
  }

  /** Drops all data, and passes the failure on to the peer. */
  public void abandon(Failure failure) {
    conversation.abandon(failure);
    outbox.discard();
    inbox.discard();
  }

  private void grantCredit() {
    conversation.tellProgress();
  }
}
