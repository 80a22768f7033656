package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.spi.PinnedTls;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ConnectTimeoutException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Reaches one peer, trying again until that answers with its hello or a refusal. */
final class Dialler {
  private final Endpoint endpoint;
  private final Member peer;
  private final TlsCommunicator mesh;
  private final Control hello;
  private volatile boolean idle = true;
  private volatile String obstacle = "no answer";

  Dialler(Endpoint endpoint, Member peer, TlsCommunicator mesh, Control hello) {
    this.endpoint = endpoint;
    this.peer = peer;
    this.mesh = mesh;
    this.hello = hello;
  }

  /** Why the latest try came to nothing. */
  String obstacle() {
    return obstacle;
  }

  /** Looks the host up on the calling thread, where a slow answer delays no heartbeat. */
  @SuppressWarnings("FutureReturnValueIgnored")
  void dialIfIdle() {
    if (!idle) {
      return;
    }
    InetSocketAddress address = new InetSocketAddress(peer.host(), peer.port());
    if (address.isUnresolved()) {
      obstacle = "unknown host";
      return;
    }
    idle = false;
    // On the loop, the listener is in place before the attempt can fail.
    endpoint.execute(
        () -> {
          ChannelFuture dialled =
              endpoint.dial(address, connection -> connection.handTo(new Greeting(connection)));
          dialled.addListener(
              done -> {
                if (!done.isSuccess()) {
                  retry(done.cause());
                }
              });
        });
  }

  private void retry(@Nullable Throwable cause) {
    if (cause instanceof ConnectTimeoutException) {
      obstacle = "no answer";
    } else if (cause instanceof ConnectException) {
      obstacle = "connection refused";
    } else if (Causes.include(cause, SSLException.class)) {
      obstacle = "the TLS handshake failed";
    } else {
      obstacle = "no connection";
    }
    idle = true;
  }

  private void giveUp(String problem) {
    mesh.excuse(peer.name());
    mesh.fail(new Failure(peer.name(), peer + " " + problem, true));
  }

  private final class Greeting implements Connection.Owner {
    private final Connection connection;

    Greeting(Connection connection) {
      this.connection = connection;
    }

    @Override
    public void secured() {
      if (connection.peer().equals(peer.name())) {
        connection.send(hello);
      } else {
        connection.close();
        giveUp("showed the certificate of " + connection.peer() + "; check the addresses");
      }
    }

    @Override
    public void control(Control control) throws ProtocolException {
      if (control.hasHello()) {
        Handshake.compare(mesh.name(), mesh.job(), peer.name(), control.getHello())
            .ifPresent(mesh::fail);
        mesh.attach(connection, control.getHello());
      } else if (control.hasAbort()) {
        connection.close();
        mesh.excuse(peer.name());
        mesh.fail(Frames.failure(control.getAbort()));
      } else {
        throw new ProtocolException("a message before the handshake");
      }
    }

    @Override
    public void lost(@Nullable Throwable cause) {
      String self = mesh.name();
      if (Causes.include(cause, PinnedTls.UnknownCertificateException.class)) {
        giveUp("showed a certificate that is not in the cluster file of " + self);
      } else if (PinnedTls.wasRefused(cause)) {
        giveUp("refused the certificate of " + self + "; compare your cluster files");
      } else {
        retry(cause);
      }
    }
  }
}
