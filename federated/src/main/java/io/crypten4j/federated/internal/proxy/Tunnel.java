package io.crypten4j.federated.internal.proxy;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks4ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A proxy, and how to ask it for a connection. No error and no text of it holds the password. */
public final class Tunnel {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(?:(http|socks|socks5h?|socks4a?)://|(?!\\w+://))(?:([^:]+)(?::(.*))?@)?([\\w.-]+|\\[[\\w:.%]+]):([0-9]{1,5})/?");

  private final String scheme;
  private final InetSocketAddress address;
  private final String user;
  private final String password;

  private Tunnel(String scheme, InetSocketAddress address, String user, String password) {
    this.scheme = scheme;
    this.address = address;
    this.user = user;
    this.password = password;
  }

  public static Tunnel parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    int port = parts.matches() ? Integer.parseInt(parts.group(5)) : 0;
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException(
          "the proxy must be http://HOST:PORT, socks5://HOST:PORT or socks4://HOST:PORT, with any USER:PASSWORD@ before the host");
    }
    return new Tunnel(
        Objects.requireNonNullElse(parts.group(1), "http").toLowerCase(Locale.ROOT),
        InetSocketAddress.createUnresolved(parts.group(4), port),
        unescaped(parts.group(2)),
        unescaped(parts.group(3)));
  }

  /** The one that the JVM's {@code https.proxyHost} names for this address, as gRPC would take. */
  public static Optional<Tunnel> ofJvm(String address) {
    return Stream.ofNullable(ProxySelector.getDefault())
        .flatMap(selector -> selector.select(URI.create("https://" + address)).stream().limit(1))
        .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
        .map(proxy -> new Tunnel("http", (InetSocketAddress) proxy.address(), "", ""))
        .findFirst();
  }

  private static String unescaped(@Nullable String text) {
    String escaped = Objects.requireNonNullElse(text, "").replace("+", "%2B");
    return URLDecoder.decode(
        escaped.replaceAll("%(?![0-9a-fA-F]{2})", "%25"), StandardCharsets.UTF_8);
  }

  /** The proxy's own host and port. */
  public InetSocketAddress address() {
    return address;
  }

  /** A socket that is told to connect to the proxy, and leaves it to look the target's name up. */
  public Channel socketTo(InetSocketAddress target) {
    Channel socket = new NioSocketChannel();
    socket
        .pipeline()
        .addLast(
            new ChannelOutboundHandlerAdapter() {
              @Override
              @SuppressWarnings("FutureReturnValueIgnored") // It is the promise.
              public void connect(
                  ChannelHandlerContext context,
                  SocketAddress proxy,
                  SocketAddress local,
                  ChannelPromise promise) {
                context.pipeline().addFirst(handler(proxy));
                context.connect(target, local, promise);
              }
            });
    return socket;
  }

  private ProxyHandler handler(SocketAddress proxy) {
    if (scheme.equals("http")) {
      return user.isEmpty()
          ? new HttpProxyHandler(proxy)
          : new HttpProxyHandler(proxy, user, password);
    }
    return scheme.startsWith("socks4")
        ? new Socks4ProxyHandler(proxy, user)
        : new Socks5ProxyHandler(proxy, user, password);
  }

  @Override
  public String toString() {
    return scheme + "://" + address.getHostString() + ":" + address.getPort();
  }
}
