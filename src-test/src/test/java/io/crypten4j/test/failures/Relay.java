package io.crypten4j.test.failures;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.FreePorts;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Forwards loopback ports, and breaks their connections as networks do. */
final class Relay implements Closeable {
  enum Fault {
    RESET,
    CLOSE,
    /** Nothing passes any more, and nothing is closed. */
    BLACK_HOLE,
    RESET_CALLER_ONLY,
    RESET_CALLED_ONLY,
    SWALLOW_FROM_CALLER,
    SWALLOW_FROM_CALLED
  }

  /** A fault that strikes when so many bytes have passed, both directions counted together. */
  record Cut(long offset, Fault fault) {
    static final Cut NEVER = new Cut(Long.MAX_VALUE, Fault.RESET);
  }

  private final Sockets sockets = new Sockets();
  private final List<Wire> wires = new CopyOnWriteArrayList<>();
  private final Map<Integer, Integer> targets = new ConcurrentHashMap<>();
  private final AtomicInteger cuts = new AtomicInteger();
  private Supplier<Cut> plan = () -> Cut.NEVER;

  /** The same member, as reached through this relay. */
  Member to(Member target) {
    int port = FreePorts.next();
    targets.put(port, target.port());
    listen(port, target.port());
    return Member.of(target.name(), FreePorts.HOST, port, target.isDealer(), target.certificate());
  }

  /** Gives each connection from now on its cut. */
  synchronized Relay plan(Supplier<Cut> next) {
    plan = next;
    return this;
  }

  /** Gives each of these cuts to new connections until it has struck. */
  void inTurn(Cut... turns) {
    plan(() -> Stream.of(turns).skip(cuts()).findFirst().orElse(Cut.NEVER));
  }

  /** Cuts each connection that stands, counting from now. */
  void cut(Cut cut) {
    wires.forEach(wire -> wire.arm(cut));
  }

  /** Like a pulled cable: no new connection gets through either. */
  void unplug() {
    Cut dead = new Cut(0, Fault.BLACK_HOLE);
    plan(() -> dead).cut(dead);
  }

  /** After {@link #close}, takes calls again. */
  void restart() {
    targets.forEach(this::listen);
  }

  int cuts() {
    return cuts.get();
  }

  @Override
  public void close() throws IOException {
    sockets.close();
  }

  private void listen(int port, int target) {
    sockets.listen(
        FreePorts.HOST,
        port,
        caller -> {
          try {
            new Wire(caller, sockets.dial(target)).start();
          } catch (IOException notListening) {
            caller.close();
          }
        });
  }

  private synchronized Cut nextCut() {
    return plan.get();
  }

  private final class Wire {
    private final Socket caller;
    private final Socket called;
    private long left;
    private Fault fault;
    private boolean struck;

    Wire(Socket caller, Socket called) {
      this.caller = caller;
      this.called = called;
    }

    void start() {
      arm(nextCut());
      wires.add(this);
      Sockets.inBackground(() -> copy(caller, called, Fault.SWALLOW_FROM_CALLED));
      Sockets.inBackground(() -> copy(called, caller, Fault.SWALLOW_FROM_CALLER));
    }

    synchronized void arm(Cut cut) {
      if (!struck) {
        left = cut.offset();
        fault = cut.fault();
        strikeIfDue();
      }
    }

    /** The fault that is spared hits the other direction alone. */
    private void copy(Socket from, Socket to, Fault spared) throws IOException {
      byte[] buffer = new byte[1 << 14];
      try {
        for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
          to.getOutputStream().write(buffer, 0, allowed(n, spared));
          strikeIfDue();
        }
      } finally {
        if (passesEnds()) {
          wires.remove(this);
          to.close();
          from.close();
        }
      }
    }

    private synchronized int allowed(int bytes, Fault spared) {
      if (struck) {
        return fault == spared ? bytes : 0;
      }
      int passing = (int) Math.min(bytes, left);
      left -= passing;
      return passing;
    }

    private synchronized boolean passesEnds() {
      return !struck;
    }

    private synchronized void strikeIfDue() {
      if (left > 0 || struck) {
        return;
      }
      struck = true;
      cuts.incrementAndGet();
      switch (fault) {
        case RESET, CLOSE -> List.of(caller, called).forEach(this::end);
        case RESET_CALLER_ONLY -> end(caller);
        case RESET_CALLED_ONLY -> end(called);
        default -> {}
      }
    }

    private void end(Socket socket) {
      try (socket) {
        socket.setSoLinger(fault != Fault.CLOSE, 0);
      } catch (IOException e) {
        // It has closed already.
      }
    }
  }
}
