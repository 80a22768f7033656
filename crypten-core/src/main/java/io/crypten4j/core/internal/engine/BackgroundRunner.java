package io.crypten4j.core.internal.engine;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.PeerException;
import java.util.ArrayDeque;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs windows on a thread of its own. The user's thread stays ahead and tells the dealer what is
 * coming, so that the dealer's answers are there when a step needs them.
 */
public final class BackgroundRunner extends Runner {
  public static final int MAX_UNFINISHED_WINDOWS = 3;

  private record Announced(Window window, long requestDigest) {}

  private final Communicator communicator;
  private final Peers peers;
  private final DealerLine dealer;
  private final ArrayDeque<Announced> unfinished = new ArrayDeque<>();
  private volatile @Nullable Throwable failure;
  private volatile boolean stopped;
  private boolean reported;
  private boolean started;

  public BackgroundRunner(Communicator communicator, Peers peers, DealerLine dealer) {
    this.communicator = communicator;
    this.peers = peers;
    this.dealer = dealer;
  }

  @Override
  boolean runNow(Step step) {
    return false;
  }

  @Override
  void submit(Window window) {
    if (!started) {
      started = true;
      Thread thread = new Thread(this::work, "crypten-" + communicator.name());
      thread.setDaemon(true);
      thread.start();
    }
    awaitAtMost(MAX_UNFINISHED_WINDOWS - 1);
    Announced announced;
    try {
      announced = new Announced(window, dealer.announce(window));
    } catch (PeerException e) {
      // The working thread may know more, such as where two programs differ.
      drain();
      fail(e);
      reported = true;
      throw e;
    }
    synchronized (this) {
      unfinished.add(announced);
      notifyAll();
    }
  }

  @Override
  DealerLine dealer() {
    return dealer;
  }

  @Override
  void drain() {
    awaitAtMost(0);
  }

  private synchronized void awaitAtMost(int windows) {
    while (unfinished.size() > windows && failure == null && !stopped) {
      try {
        wait();
      } catch (InterruptedException e) {
        fail(new CancellationException("the session was interrupted"));
        Thread.currentThread().interrupt();
      }
    }
    checkHealthy();
  }

  @Override
  public void checkHealthy() {
    Throwable cause = failure;
    reported = cause != null;
    if (cause instanceof PeerException peer) {
      PeerException here = new PeerException(peer.peer(), String.valueOf(peer.getMessage()));
      here.initCause(cause);
      throw here;
    }
    if (cause != null) {
      throw new IllegalStateException("the session failed: " + cause, cause);
    }
    if (stopped) {
      throw new IllegalStateException("the session is closed");
    }
  }

  @Override
  public boolean hasReportedFailure() {
    return reported;
  }

  @Override
  public synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  private void work() {
    try {
      for (Announced next = take(); next != null; next = take()) {
        run(next);
        synchronized (this) {
          unfinished.poll();
          notifyAll();
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(e);
    }
  }

  private synchronized @Nullable Announced take() throws InterruptedException {
    while (unfinished.isEmpty() && !stopped) {
      wait();
    }
    return stopped ? null : unfinished.peek();
  }

  private void run(Announced announced) {
    peers.begin(announced.window().plan());
    dealer.begin(announced.requestDigest());
    for (ArrayDeque<Step> round : announced.window().rounds()) {
      // Taking a step off the queue is what frees its inputs.
      for (Step step = round.poll(); step != null && !stopped; step = round.poll()) {
        step.work().run();
      }
      peers.flush();
    }
    dealer.end();
  }

  private synchronized void fail(Throwable cause) {
    if (failure == null && !stopped) {
      failure = cause;
      unfinished.clear();
      communicator.abort(
          cause instanceof PeerException
              ? String.valueOf(cause.getMessage())
              : cause instanceof OutOfMemoryError ? "it ran out of memory" : "its session failed");
    }
    notifyAll();
  }
}
