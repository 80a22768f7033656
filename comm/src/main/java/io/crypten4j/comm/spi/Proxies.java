package io.crypten4j.comm.spi;

import io.netty.channel.ChannelHandler;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyConnectException;
import io.netty.handler.proxy.Socks4ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import java.net.SocketAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Netty's handlers for proxies, and what their errors mean. */
public final class Proxies {
  /**
   * Why a proxy opened no tunnel.
   *
   * @param isFinal whether it is of no use to ask again
   */
  public record Denial(String text, boolean isFinal) {}

  /** Only the code is taken, since the words after it are the proxy's own. */
  private static final Pattern STATUS = Pattern.compile("status: (\\d{3}|[A-Z_]+)");

  private static final Pattern BAD_LOGIN =
      Pattern.compile("status: (407|401|IDENTD_AUTH)|authStatus|authMethod");
  private static final Pattern FORBIDDEN = Pattern.compile("status: (403|405|FORBIDDEN)");

  private Proxies() {}

  /** Makes a socket connect to the proxy at this address, and ask it for the target. */
  public static ChannelHandler handler(ProxyUrl proxy, SocketAddress at) {
    return switch (proxy.kind()) {
      case HTTP ->
          proxy.user().isEmpty()
              ? new HttpProxyHandler(at)
              : new HttpProxyHandler(at, proxy.user(), proxy.password());
      case SOCKS4 -> new Socks4ProxyHandler(at, proxy.user());
      case SOCKS5 -> new Socks5ProxyHandler(at, proxy.user(), proxy.password());
    };
  }

  /** The proxy's part in the error, which Netty gives only as text. */
  public static Optional<Denial> denial(@Nullable Throwable error) {
    return Causes.find(error, ProxyConnectException.class)
        .map(cause -> read(String.valueOf(cause.getMessage())));
  }

  private static Denial read(String message) {
    if (BAD_LOGIN.matcher(message).find()) {
      return new Denial("the proxy wants another user or password", true);
    } else if (FORBIDDEN.matcher(message).find()) {
      return new Denial("the proxy forbids it", true);
    }
    Matcher status = STATUS.matcher(message);
    return new Denial(
        status.find() ? "the proxy answered " + status.group(1) : "the proxy opened no tunnel",
        false);
  }
}
