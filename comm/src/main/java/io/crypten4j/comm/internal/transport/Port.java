package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.Addresses;
import io.crypten4j.comm.spi.HostPort;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A member's listening socket. It is held while a job connects, and then given up to the member's
 * other jobs, in this process or another. It opens again while a broken link waits for its peer,
 * but only in turns, since those jobs may need it too. Event loop only, but for {@link #hold}.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Port {
  private static final long TURN_MILLIS = 600;
  private static final long BETWEEN_TURNS_MILLIS = 100;
  private static final long BIND_PAUSE_MILLIS = 50;

  /** Outlasts another job's turn, or a previous job that is just about to give up the port. */
  private static final int BIND_TRIES = 20;

  private final Endpoint endpoint;
  private final Consumer<Connection> greeter;
  private volatile @Nullable SocketAddress address;
  private volatile @Nullable Channel socket;
  private volatile boolean held = true;
  private int waiters;

  /** A bind, or the pause before one, is under way. */
  private boolean opening;

  public Port(Endpoint endpoint, Consumer<Connection> greeter) {
    this.endpoint = endpoint;
    this.greeter = greeter;
  }

  /** Listens on the socket if there is one, and else on this member's address if it has one. */
  public void hold(@Nullable ServerSocketChannel bound) {
    if (bound != null) {
      address = bound.socket().getLocalSocketAddress();
      socket = endpoint.listen(bound, greeter);
      return;
    }
    Member self = endpoint.self();
    Optional<HostPort> chosen = endpoint.options().listenAddress().map(HostPort::listening);
    if (self.isOutboundOnly()) {
      if (chosen.isPresent()) {
        throw new IllegalArgumentException(
            "%s has no address in the cluster file, so nobody would call it at %s"
                .formatted(self.name(), chosen.get()));
      }
      return;
    }
    try {
      bindSoon(
          chosen.isPresent()
              ? new InetSocketAddress(
                  InetAddress.getByName(chosen.get().host()), chosen.get().port())
              : Addresses.listening(self.host(), self.port()));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "%s cannot listen on %s (%s); %s"
              .formatted(
                  self.name(),
                  chosen.map(HostPort::toString).orElse(self.address()),
                  e.getMessage(),
                  chosen.isPresent()
                      ? "choose a free port, and an address of this machine"
                      : "free that port or change it in the cluster file"),
          e);
    }
  }

  public void release() {
    held = false;
    endTurn();
  }

  /** A link waits for its peer to call, until {@link #stopWaiting}. */
  public void startWaiting() {
    waiters++;
    open();
  }

  public void stopWaiting() {
    if (--waiters == 0 && !held) {
      endTurn();
    }
  }

  private void bindSoon(SocketAddress own) throws IOException {
    address = own;
    for (int tries = 1; ; tries++) {
      ChannelFuture bound = endpoint.listen(own, greeter).awaitUninterruptibly();
      if (bound.isSuccess()) {
        socket = bound.channel();
        return;
      }
      if (tries == BIND_TRIES) {
        throw new IOException(bound.cause().getMessage(), bound.cause());
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(BIND_PAUSE_MILLIS));
    }
  }

  private void open() {
    SocketAddress own = address;
    if (held || waiters == 0 || opening || socket != null || own == null) {
      return;
    }
    opening = true;
    ChannelFuture bound = endpoint.listen(own, greeter);
    bound.addListener(
        done -> {
          if (done.isSuccess()) {
            startTurn(bound.channel());
          } else {
            openAfter(BIND_PAUSE_MILLIS);
          }
        });
  }

  private void startTurn(Channel opened) {
    opening = false;
    socket = opened;
    endpoint.schedule(
        waiters == 0 ? 0 : TURN_MILLIS,
        () -> {
          if (opened.isOpen()) {
            endTurn();
          }
        });
  }

  private void endTurn() {
    Channel open = socket;
    if (open != null) {
      socket = null;
      open.close();
      openAfter(BETWEEN_TURNS_MILLIS);
    }
  }

  private void openAfter(long millis) {
    opening = true;
    endpoint.schedule(
        millis,
        () -> {
          opening = false;
          open();
        });
  }
}
