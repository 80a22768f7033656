package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.ProxyUrl;
import java.util.List;
import java.util.stream.Stream;

/**
 * A proxy's URL is refused as bad input, or gives a proxy whose text is the same one without a
 * login.
 */
public final class ProxyUrlTarget implements Target {

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "http://ann:p%40ss@web_proxy:3128/", "socks5h://[::1]:1080", "socks4://ann@h:1")
        .map(url -> url.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    ProxyUrl proxy;
    try {
      proxy = ProxyUrl.parse(new String(input, UTF_8));
    } catch (IllegalArgumentException e) {
      return false;
    }
    if (!ProxyUrl.parse(proxy.toString())
        .equals(new ProxyUrl(proxy.kind(), proxy.address(), "", ""))) {
      throw new AssertionError("the text of " + proxy + " names another proxy, or a login");
    }
    return true;
  }
}
