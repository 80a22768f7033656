package io.crypten4j.comm.spi;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port as people write them. Nothing is looked up. */
public record HostPort(String host, int port) {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([^\\]]+)]|([^:\\[\\]]+)):([0-9]{1,5})");
  private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,253}");

  /** Checks both parts, and names their owner if one is bad. */
  public static HostPort of(String owner, String host, int port) {
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "the host of %s is '%s'; expected a host name or an IP address".formatted(owner, host));
    }
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException(
          "the port of %s is %s; expected 1 to 65535".formatted(owner, port));
    }
    return new HostPort(host, port);
  }

  /** Reads {@code host:port}, or {@code [address]:port} for IPv6. */
  public static HostPort parse(String owner, String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the address of %s is '%s'; expected HOST:PORT".formatted(owner, address));
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return of(owner, host, Integer.parseInt(parts.group(3)));
  }

  /** Reads where to listen. A port alone stands for all interfaces. */
  public static HostPort listening(String address) {
    return parse("the listening socket", address.strip().replaceFirst("^:?(\\d+)$", "0.0.0.0:$1"));
  }

  /** An IP address as such, and a name as it stands, for a proxy to look up. */
  public InetSocketAddress withoutLookUp() {
    InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
    return literal == null
        ? InetSocketAddress.createUnresolved(host, port)
        : new InetSocketAddress(literal, port);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
