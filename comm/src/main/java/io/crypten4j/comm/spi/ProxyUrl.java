package io.crypten4j.comm.spi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A proxy for outgoing connections. Neither its errors nor its text hold the password.
 *
 * @param user is empty if the proxy asks for none
 */
public record ProxyUrl(Kind kind, HostPort address, String user, String password) {
  /** The variable that keeps a password off the command line, which other users can read. */
  public static final String VARIABLE = "CRYPTEN_PROXY";

  private static final int MAX_LENGTH = 4096;
  private static final int MAX_SOCKS_LOGIN = 255;

  /** {@code URI} would refuse an underscore in the host, and most signs in a password. */
  private static final Pattern URL =
      Pattern.compile("(?:(\\w+)://)?(?:([^:]*)(?::(.*))?@)?([^@/]*)/?");

  public enum Kind {
    HTTP,
    SOCKS4,
    SOCKS5
  }

  /** Reads {@code SCHEME://[USER[:PASSWORD]@]HOST:PORT}. Without a scheme, the proxy is HTTP. */
  @SuppressWarnings("UnusedException") // A mistyped URL can have the password in any part.
  public static ProxyUrl parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    if (url.length() > MAX_LENGTH || !parts.matches()) {
      throw malformed();
    }
    HostPort address;
    try {
      address = HostPort.parse("the proxy", parts.group(4));
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
    Kind kind = kind(Objects.requireNonNullElse(parts.group(1), "http"));
    ProxyUrl proxy = new ProxyUrl(kind, address, decode(parts.group(2)), decode(parts.group(3)));
    proxy.checkLogin();
    return proxy;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + "://" + address;
  }

  private static Kind kind(String scheme) {
    return switch (scheme.toLowerCase(Locale.ROOT)) {
      case "http" -> Kind.HTTP;
      case "socks", "socks5", "socks5h" -> Kind.SOCKS5;
      case "socks4", "socks4a" -> Kind.SOCKS4;
      default ->
          throw new IllegalArgumentException(
              "the proxy's URL must start with http://, socks5:// or socks4://");
    };
  }

  /** A plus, and a percent sign that starts no escape, stand for themselves. */
  private static String decode(@Nullable String text) {
    return text == null
        ? ""
        : URLDecoder.decode(
            text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private void checkLogin() {
    if (user.isEmpty() && !password.isEmpty()) {
      throw new IllegalArgumentException("the proxy's URL has a password but no user");
    }
    if (kind == Kind.SOCKS4 && !password.isEmpty()) {
      throw new IllegalArgumentException("a socks4 proxy takes no password; use socks5://");
    }
    if (kind != Kind.HTTP && !(fitsSocks(user) && fitsSocks(password))) {
      throw new IllegalArgumentException(
          "a SOCKS proxy's user and password take at most 255 ASCII characters each");
    }
  }

  private static boolean fitsSocks(String text) {
    return text.length() <= MAX_SOCKS_LOGIN && US_ASCII.newEncoder().canEncode(text);
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "the proxy's URL is malformed; expected http://HOST:PORT or socks5://HOST:PORT,"
            + " with USER:PASSWORD@ before the host if it needs them");
  }
}
