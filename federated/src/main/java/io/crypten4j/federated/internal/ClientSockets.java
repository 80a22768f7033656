package io.crypten4j.federated.internal;

import io.crypten4j.comm.spi.EventLoops;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The open connections of one gRPC server, which itself has no way to close a chosen one. */
@SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a socket to close.
final class ClientSockets implements AutoCloseable {
  /** Lets a client read why its calls ended. */
  private static final long PARTING_MILLIS = 500;

  private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
  private final EventLoopGroup loops;

  ClientSockets(String server) {
    loops =
        EventLoops.of(
            Runtime.getRuntime().availableProcessors(),
            new DefaultThreadFactory("crypten-clients-" + server, true));
  }

  NettyServerBuilder serverAt(InetSocketAddress address) {
    return NettyServerBuilder.forAddress(address)
        .bossEventLoopGroup(loops)
        .workerEventLoopGroup(loops)
        .channelFactory(this::port);
  }

  private ServerChannel port() {
    ServerChannel port = new NioServerSocketChannel();
    port.pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                open.add((Channel) accepted);
                context.fireChannelRead(accepted);
              }
            });
    return port;
  }

  /** Runs the chore now and every hour, until the server closes. */
  void hourly(Runnable chore) {
    loops.scheduleWithFixedDelay(chore, 0, 1, TimeUnit.HOURS);
  }

  /** In a moment, closes the connections whose certificates then fail the test. */
  void keepOnly(Predicate<X509Certificate> listed) {
    try {
      loops.schedule(
          () -> open.forEach(socket -> closeUnless(listed, socket)),
          PARTING_MILLIS,
          TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException ignored) {
      // The server has closed, and every connection with it.
    }
  }

  private static void closeUnless(Predicate<X509Certificate> listed, Channel socket) {
    ChannelHandlerContext context = socket.pipeline().context(SslHandler.class);
    if (context != null
        && context.handler() instanceof SslHandler tls
        && tls.handshakeFuture().isSuccess()
        && RosterTls.peer(tls.engine().getSession()).filter(listed).isEmpty()) {
      // Beneath gRPC's handler, which would wait for the client to end its calls.
      context.close();
    }
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
  }
}
