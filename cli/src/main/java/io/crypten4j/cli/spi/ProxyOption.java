package io.crypten4j.cli.spi;

import io.crypten4j.comm.spi.ProxyUrl;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The picocli mixin for the proxy through which a command calls others. */
public final class ProxyOption {
  @Option(
      names = "--proxy",
      paramLabel = "URL",
      description =
          "Call the others through http://HOST:PORT or socks5://HOST:PORT (default: the variable "
              + ProxyUrl.VARIABLE
              + ", the place for one with USER:PASSWORD@).")
  @Nullable String given;

  /** Members that one command has started on this machine inherit the variable, but need none. */
  public Optional<String> url() {
    String url = given != null || LocalMembers.isChild() ? given : System.getenv(ProxyUrl.VARIABLE);
    return Optional.ofNullable(url).filter(text -> !text.isBlank());
  }

  /** Whether the flag itself was typed. */
  public boolean isGiven() {
    return given != null;
  }
}
