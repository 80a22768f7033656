package io.crypten4j.federated.internal;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.EventLoops;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.proxy.Tunnel;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The ways to one server: each address of its name, or of the proxy's. gRPC's own resolver would
 * refuse an underscore, and stay with an address at which another program answers.
 */
final class Routes implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5000;

  private final Member server;
  private final @Nullable Tunnel tunnel;
  private @Nullable EventLoopGroup tunnelLoop;
  private volatile @Nullable InetSocketAddress lastGood;

  Routes(Roster roster, Member server) {
    this.server = server;
    this.tunnel =
        roster.proxy().map(Tunnel::parse).or(() -> Tunnel.ofJvm(server.address())).orElse(null);
  }

  /** Looked up anew, with the one that worked last in front. */
  List<InetSocketAddress> addresses() {
    InetSocketAddress name = tunnel == null ? target() : tunnel.address();
    try {
      return Arrays.stream(InetAddress.getAllByName(name.getHostString()))
          .map(found -> new InetSocketAddress(found.getHostAddress(), name.getPort()))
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
    Tunnel through = tunnel;
    return through == null
        ? builder
        : builder.eventLoopGroup(tunnelLoop()).channelFactory(() -> through.socketTo(target()));
  }

  /** gRPC takes another kind of socket only with a loop for it. */
  private synchronized EventLoopGroup tunnelLoop() {
    if (tunnelLoop == null) {
      tunnelLoop = EventLoops.of(1, new DefaultThreadFactory("crypten-proxy", true));
    }
    return tunnelLoop;
  }

  private InetSocketAddress target() {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(server.host());
    return literal == null
        ? InetSocketAddress.createUnresolved(server.host(), server.port())
        : new InetSocketAddress(literal, server.port());
  }

  /** The server, as errors name it. */
  @Override
  public String toString() {
    return tunnel == null ? server.toString() : server + ", through the proxy " + tunnel + ",";
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The quiet second lets gRPC close its sockets.
  public synchronized void close() {
    if (tunnelLoop != null) {
      tunnelLoop.shutdownGracefully(1, 5, TimeUnit.SECONDS);
    }
  }
}
