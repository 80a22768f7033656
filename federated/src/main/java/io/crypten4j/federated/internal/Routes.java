package io.crypten4j.federated.internal;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.EventLoops;
import io.crypten4j.comm.spi.HostPort;
import io.crypten4j.comm.spi.Proxies;
import io.crypten4j.comm.spi.ProxyUrl;
import io.crypten4j.federated.Roster;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ways to one server: each address of its name, or of the proxy's. gRPC's own resolver would
 * refuse an underscore, and stay with an address at which another program answers.
 */
final class Routes implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5000;

  private final Member server;
  private final HostPort target;
  private final @Nullable ProxyUrl proxy;
  private @Nullable EventLoopGroup tunnelLoop;
  private volatile @Nullable InetSocketAddress lastGood;

  Routes(Roster roster, Member server) {
    this.server = server;
    this.target = new HostPort(server.host(), server.port());
    this.proxy = roster.proxy().map(ProxyUrl::parse).or(() -> proxyOfJvm(server)).orElse(null);
  }

  /** The one that {@code https.proxyHost} names for this server, as gRPC would take. */
  private static Optional<ProxyUrl> proxyOfJvm(Member server) {
    return Stream.ofNullable(ProxySelector.getDefault())
        .flatMap(
            selector ->
                selector.select(URI.create("https://" + server.address())).stream().limit(1))
        .filter(chosen -> chosen.type() == Proxy.Type.HTTP)
        .map(chosen -> (InetSocketAddress) chosen.address())
        .map(at -> new HostPort(at.getHostString(), at.getPort()))
        .map(at -> new ProxyUrl(ProxyUrl.Kind.HTTP, at, "", ""))
        .findFirst();
  }

  /** Looked up anew, with the one that worked last in front. */
  List<InetSocketAddress> addresses() {
    HostPort name = proxy == null ? target : proxy.address();
    try {
      return Arrays.stream(InetAddress.getAllByName(name.host()))
          .map(found -> new InetSocketAddress(found.getHostAddress(), name.port()))
          .sorted(Comparator.comparing(address -> !address.equals(lastGood)))
          .toList();
    } catch (UnknownHostException e) {
      throw Status.UNAVAILABLE.withCause(e).asRuntimeException();
    }
  }

  void prefer(InetSocketAddress address) {
    lastGood = address;
  }

  NettyChannelBuilder channelTo(InetSocketAddress address) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(address)
            // TLS names the host too, where an underscore is not allowed. No server reads it.
            .overrideAuthority(server.host().contains("_") ? "crypten4j" : server.address())
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS);
    ProxyUrl through = proxy;
    return through == null
        ? builder
        : builder.eventLoopGroup(tunnelLoop()).channelFactory(() -> socketThrough(through));
  }

  /** gRPC takes another kind of socket only with a loop for it. */
  private synchronized EventLoopGroup tunnelLoop() {
    if (tunnelLoop == null) {
      tunnelLoop = EventLoops.of(1, new DefaultThreadFactory("crypten-proxy", true));
    }
    return tunnelLoop;
  }

  /** A socket that is told to connect to the proxy, and leaves it to look the server's name up. */
  private Channel socketThrough(ProxyUrl through) {
    Channel socket = new NioSocketChannel();
    socket
        .pipeline()
        .addLast(
            new ChannelOutboundHandlerAdapter() {
              @Override
              @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
              public void connect(
                  ChannelHandlerContext context,
                  SocketAddress at,
                  SocketAddress local,
                  ChannelPromise promise) {
                context.pipeline().addFirst(Proxies.handler(through, at));
                context.connect(target.withoutLookUp(), local, promise);
              }
            });
    return socket;
  }

  /** The server, as errors name it. */
  @Override
  public String toString() {
    return proxy == null ? server.toString() : server + ", through the proxy " + proxy + ",";
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The quiet second lets gRPC close its sockets.
  public synchronized void close() {
    if (tunnelLoop != null) {
      tunnelLoop.shutdownGracefully(1, 5, TimeUnit.SECONDS);
    }
  }
}
