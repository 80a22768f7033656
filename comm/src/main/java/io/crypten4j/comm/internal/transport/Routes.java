package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.HostPort;
import io.crypten4j.comm.spi.Proxies;
import io.crypten4j.comm.spi.ProxyUrl;
import io.netty.channel.ChannelHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ways to one peer: each address of its host, or each address of the proxy. */
final class Routes {
  /** Where to connect, and through which proxy. */
  record Route(InetSocketAddress target, @Nullable ProxyUrl proxy, InetSocketAddress firstHop) {
    /** The proxy's classes are loaded only if there is one. */
    Optional<ChannelHandler> newProxyHandler() {
      return proxy == null ? Optional.empty() : Optional.of(Proxies.handler(proxy, firstHop));
    }
  }

  private final Endpoint endpoint;
  private final Member peer;
  private final @Nullable ProxyUrl proxy;
  private final HostPort firstHop;

  /** Serves while the name server does not, as in the very break that is being mended. */
  private volatile List<Route> latest = List.of();

  Routes(Endpoint endpoint, Member peer) {
    this.endpoint = endpoint;
    this.peer = peer;
    this.proxy = endpoint.options().proxy().map(ProxyUrl::parse).orElse(null);
    this.firstHop = proxy == null ? new HostPort(peer.host(), peer.port()) : proxy.address();
  }

  boolean isProxied() {
    return proxy != null;
  }

  /** What the latest look-up that worked has found. */
  List<Route> known() {
    return latest;
  }

  /**
   * Looks the host up, and then runs the task on the event loop. A name gets a thread of its own,
   * where a slow answer delays no heartbeat.
   */
  void refresh(Runnable then) {
    Runnable work =
        () -> {
          lookUp();
          endpoint.execute(then);
        };
    if (!firstHop.withoutLookUp().isUnresolved()) {
      work.run();
    } else {
      Thread thread = new Thread(work, "crypten-lookup");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void lookUp() {
    try {
      latest = Arrays.stream(InetAddress.getAllByName(firstHop.host())).map(this::route).toList();
    } catch (UnknownHostException e) {
      // The addresses that were known stay.
    }
  }

  /** A proxy is given the peer's name, which perhaps only it can resolve. */
  private Route route(InetAddress address) {
    InetSocketAddress hop = new InetSocketAddress(address, firstHop.port());
    if (proxy == null) {
      return new Route(hop, null, hop);
    }
    return new Route(new HostPort(peer.host(), peer.port()).withoutLookUp(), proxy, hop);
  }
}
