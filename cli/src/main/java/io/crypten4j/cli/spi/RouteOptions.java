package io.crypten4j.cli.spi;

import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.spi.ProxyUrl;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The picocli mixin for where a member listens, and how it calls the others. */
public final class RouteOptions {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at the address on this member's card.")
  @Nullable String listen;

  @Option(
      names = "--proxy",
      paramLabel = "URL",
      description =
          "Call the others through http://HOST:PORT or socks5://HOST:PORT (default: the variable "
              + ProxyUrl.VARIABLE
              + ", the place for one with USER:PASSWORD@).")
  @Nullable String proxy;

  /** The network with this listening address and proxy. */
  public NetworkOptions applyTo(NetworkOptions network) {
    NetworkOptions routed = listen == null ? network : network.withListenAddress(listen);
    return proxy().map(routed::withProxy).orElse(routed);
  }

  boolean areGiven() {
    return listen != null || proxy != null;
  }

  /** Members that one command has started on this machine inherit the variable, but need none. */
  private Optional<String> proxy() {
    String url = proxy != null || LocalMembers.isChild() ? proxy : System.getenv(ProxyUrl.VARIABLE);
    return Optional.ofNullable(url).filter(text -> !text.isBlank());
  }
}
