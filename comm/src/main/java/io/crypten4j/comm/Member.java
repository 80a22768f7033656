package io.crypten4j.comm;

import io.crypten4j.comm.internal.Certificates;
import io.crypten4j.comm.internal.SettingsFile;
import java.security.cert.X509Certificate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What everyone may know of one member: its entry in a {@link Cluster}.
 *
 * @param host the name or address at which the other members reach it
 * @param dealer whether it is the dealer, and so never a computing party
 */
public record Member(
    String name, String host, int port, boolean dealer, X509Certificate certificate) {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\[([^\\]]+)]|([^:\\[\\]]+)):([0-9]{1,5})");
  private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,253}");

  /** Checks the name, host and port. */
  public Member {
    SettingsFile.validName(name);
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "the host of %s is '%s'; expected a host name or an IP address".formatted(name, host));
    }
    if (port < 1 || port > 65535) {
      throw new IllegalArgumentException(
          "the port of %s is %s; expected 1 to 65535".formatted(name, port));
    }
  }

  /** A member at {@code host:port}, or {@code [address]:port} for IPv6. */
  public static Member at(
      String name, String address, boolean dealer, X509Certificate certificate) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the address of %s is '%s'; expected HOST:PORT".formatted(name, address));
    }
    String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
    return new Member(name, host, Integer.parseInt(parts.group(3)), dealer, certificate);
  }

  /** The host and port, as {@link #at} reads them. */
  public String address() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** The SHA-256 digest of the certificate, for people to compare over another channel. */
  public String fingerprint() {
    return Certificates.fingerprint(certificate);
  }

  @Override
  public String toString() {
    return name + " at " + address();
  }
}
