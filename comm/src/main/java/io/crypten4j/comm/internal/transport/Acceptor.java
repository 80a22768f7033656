package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.spi.Causes;
import io.crypten4j.comm.spi.PinnedTls;
import java.net.ProtocolException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Takes incoming connections up to a member's hello, and drops all others. Event loop only. */
public final class Acceptor {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);
  static final long HELLO_TIMEOUT_MILLIS = 30_000;
  private static final int MAX_WAITING = 256;

  private final String self;
  private final BiConsumer<Connection, Hello> admit;
  private final Set<Connection> waiting = new LinkedHashSet<>();
  private volatile boolean sawUnknownCertificate;

  public Acceptor(String self, BiConsumer<Connection, Hello> admit) {
    this.self = self;
    this.admit = admit;
  }

  public void greet(Connection connection) {
    if (waiting.size() == MAX_WAITING) {
      drop(waiting.iterator().next());
    }
    waiting.add(connection);
    connection.after(HELLO_TIMEOUT_MILLIS, () -> drop(connection));
    connection.handTo(
        new Connection.Owner() {
          @Override
          public void control(Control control) throws ProtocolException {
            if (!control.hasHello()) {
              throw new ProtocolException("a message before the handshake");
            }
            waiting.remove(connection);
            admit.accept(connection, control.getHello());
          }

          @Override
          public void lost(@Nullable Throwable cause) {
            waiting.remove(connection);
            report(connection, cause);
          }
        });
  }

  public void dropAll() {
    List.copyOf(waiting).forEach(this::drop);
  }

  /** Any thread may ask. */
  public boolean sawUnknownCertificate() {
    return sawUnknownCertificate;
  }

  private void drop(Connection connection) {
    if (waiting.remove(connection)) {
      connection.close();
    }
  }

  private void report(Connection connection, @Nullable Throwable cause) {
    boolean unknown = Causes.include(cause, PinnedTls.UnknownCertificateException.class);
    // One warning only, or a stranger could fill the log.
    LOG.atLevel(unknown && !sawUnknownCertificate ? Level.WARN : Level.DEBUG)
        .log(
            "{} dropped a connection from {}: {}",
            self,
            connection.channel().remoteAddress(),
            unknown
                ? "its certificate is not in the cluster file"
                : "it did not greet as a member");
    if (unknown) {
      sawUnknownCertificate = true;
    }
  }
}
