package io.crypten4j.comm;

import io.crypten4j.comm.spi.Certificates;
import io.crypten4j.comm.spi.HostPort;
import io.crypten4j.comm.spi.SettingsFile;
import java.security.cert.X509Certificate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What everyone may know of one member: its entry in a {@link Cluster}. */
public final class Member {
  private static final String NO_ADDRESS = "none";

  private final String name;
  private final @Nullable HostPort address;
  private final boolean dealer;
  private final X509Certificate certificate;

  private Member(
      String name, @Nullable HostPort address, boolean dealer, X509Certificate certificate) {
    this.name = SettingsFile.validName(name);
    this.address = address;
    this.dealer = dealer;
    this.certificate = certificate;
  }

  /** A party, or the dealer, at this host and port. */
  public static Member of(
      String name, String host, int port, boolean dealer, X509Certificate certificate) {
    return new Member(name, HostPort.of(name, host, port), dealer, certificate);
  }

  /** A member at {@code host:port}, or {@code [address]:port} for IPv6, or at {@code none}. */
  public static Member at(
      String name, String address, boolean dealer, X509Certificate certificate) {
    return address.equalsIgnoreCase(NO_ADDRESS)
        ? outboundOnly(name, dealer, certificate)
        : new Member(name, HostPort.parse(name, address), dealer, certificate);
  }

  /** A member that opens no port, and calls all the others. A cluster has at most one. */
  public static Member outboundOnly(String name, boolean dealer, X509Certificate certificate) {
    return new Member(name, null, dealer, certificate);
  }

  /** Its name in the cluster. */
  public String name() {
    return name;
  }

  /** Whether it has no address, and so no {@link #host} or {@link #port}. */
  public boolean isOutboundOnly() {
    return address == null;
  }

  /** The host name or IP address at which the other members reach it. */
  public String host() {
    return requireAddress().host();
  }

  /** The port at which they reach it. */
  public int port() {
    return requireAddress().port();
  }

  /** Whether it is the dealer, and so never a computing party. */
  public boolean isDealer() {
    return dealer;
  }

  /** The one certificate that the other members accept from it. */
  public X509Certificate certificate() {
    return certificate;
  }

  /** The host and port, or {@code none}, as {@link #at} reads them. */
  public String address() {
    return Objects.toString(address, NO_ADDRESS);
  }

  /** The SHA-256 digest of the certificate, for people to compare over another channel. */
  public String fingerprint() {
    return Certificates.fingerprint(certificate);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Member member
        && name.equals(member.name)
        && Objects.equals(address, member.address)
        && dealer == member.dealer
        && certificate.equals(member.certificate);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, address);
  }

  @Override
  public String toString() {
    return address == null ? name + " (outbound only)" : name + " at " + address;
  }

  private HostPort requireAddress() {
    if (address == null) {
      throw new IllegalArgumentException(name + " is outbound only, but needs an address for this");
    }
    return address;
  }
}
