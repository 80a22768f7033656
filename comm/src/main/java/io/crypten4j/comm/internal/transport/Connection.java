package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.FrameReader;
import io.crypten4j.comm.internal.frames.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.security.cert.X509Certificate;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** One TLS socket, as frames to and from a known member. Used on its event loop only. */
@SuppressWarnings("FutureReturnValueIgnored") // Failed writes arrive at exceptionCaught.
public final class Connection extends ChannelInboundHandlerAdapter implements FrameReader.Sink {
  /** How long a peer gets to read why the job failed. Only a stalled one needs that long. */
  private static final long LINGER_MILLIS = 5000;

  /** Whoever handles the connection at present: first a greeter, then a link. */
  public interface Owner extends FrameReader.Sink {
    /** TLS has shown who the peer is. */
    default void secured() {}

    /** All that had arrived has been passed on. */
    default void readComplete() {}

    default void writable() {}

    @Override
    default void data(ByteBuf buffer, int index, int length, boolean endsFrame)
        throws ProtocolException {
      throw new ProtocolException("data before the handshake");
    }

    /** The connection has ended other than by {@link #close} or {@link #refuse}. */
    void lost(@Nullable Throwable cause);
  }

  private final Channel channel;
  private final Cluster cluster;
  private final FrameReader reader = new FrameReader(this);
  private @Nullable Owner owner;
  private @Nullable Member peer;

  // A channel that has closed may no longer know them.
  private @Nullable InetSocketAddress localAddress;
  private @Nullable InetSocketAddress remoteAddress;

  Connection(Channel channel, Cluster cluster) {
    this.channel = channel;
    this.cluster = cluster;
  }

  public void handTo(Owner next) {
    owner = next;
  }

  public Channel channel() {
    return channel;
  }

  public InetSocketAddress localAddress() {
    return Objects.requireNonNull(localAddress);
  }

  public InetSocketAddress remoteAddress() {
    return Objects.requireNonNull(remoteAddress);
  }

  public String peer() {
    return Objects.requireNonNull(peer).name();
  }

  /** Sends the first message, with the ports that this end sees. */
  public void greet(Hello hello) {
    Hello.Builder own =
        hello.toBuilder()
            .setLocalPort(localAddress().getPort())
            .setRemotePort(remoteAddress().getPort());
    send(Frames.hello(own.build()));
  }

  public void send(Control control) {
    write(Frames.encode(channel.alloc(), control));
  }

  public void write(ByteBuf frame) {
    channel.writeAndFlush(frame, channel.voidPromise());
  }

  /** Says why, and lets the peer close first: a reset might destroy the message. */
  public void refuse(Failure failure) {
    owner = null;
    if (channel.isActive()) {
      send(Frames.abort(failure));
      after(LINGER_MILLIS, this::close);
    }
  }

  /** Runs the task later, unless the connection has closed by then. */
  void after(long millis, Runnable task) {
    Future<?> timer = channel.eventLoop().schedule(task, millis, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(closed -> timer.cancel(false));
  }

  public void close() {
    owner = null;
    channel.close();
  }

  @Override
  public void control(Control control) throws ProtocolException {
    if (owner != null) {
      owner.control(control);
    } else if (control.hasAbort() || control.hasGoodbye()) {
      close();
    }
  }

  @Override
  public void data(ByteBuf buffer, int index, int length, boolean endsFrame)
      throws ProtocolException {
    if (owner != null) {
      owner.data(buffer, index, length, endsFrame);
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    localAddress = (InetSocketAddress) channel.localAddress();
    remoteAddress = (InetSocketAddress) channel.remoteAddress();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      if (handshake.isSuccess()) {
        identify();
      } else {
        // The TLS handler closes the socket itself, once it has sent its alert.
        tellOwner(handshake.cause());
      }
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf buffer = (ByteBuf) message;
    try {

      identify();
      if (peer != null && channel.isActive()) {
        reader.read(buffer);
      }
    } catch (ProtocolException e) {
      exceptionCaught(context, e);
    } finally {
      buffer.release();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (owner != null) {
      owner.readComplete();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (owner != null && channel.isWritable()) {
      owner.writable();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    tellOwner(null);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    tellOwner(cause);
    close();
  }

  private void identify() {
    if (peer != null) {
      return;
    }
    try {
      var session = channel.pipeline().get(SslHandler.class).engine().getSession();
      peer =
          ClusterTls.holderOf(cluster, (X509Certificate) session.getPeerCertificates()[0])
              .orElseThrow();
    } catch (SSLPeerUnverifiedException e) {
      tellOwner(e);
      close();
    }
    if (owner != null) {
      owner.secured();
    }
  }

  private void tellOwner(@Nullable Throwable cause) {
    Owner last = owner;
    owner = null;
    if (last != null) {
      last.lost(cause);
    }
  }
}
