package io.crypten4j.cli.spi;

import io.crypten4j.comm.NetworkOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The picocli mixin for where a member listens, and how it calls the others. */
public final class RouteOptions {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at the address on this member's card.")
  @Nullable String listen;

  @Mixin ProxyOption proxy = new ProxyOption();

  /** The network with this listening address and proxy. */
  public NetworkOptions applyTo(NetworkOptions network) {
    NetworkOptions routed = listen == null ? network : network.withListenAddress(listen);
    return proxy.url().map(routed::withProxy).orElse(routed);
  }

  boolean areGiven() {
    return listen != null || proxy.isGiven();
  }
}
