package io.crypten4j.core;

import io.crypten4j.comm.NetworkOptions;
import java.util.OptionalDouble;

/** A session's immutable settings. All parties must choose the same protocol and precision. */
public final class Settings {
  private static final double TWO_PARTY_GIGABYTES = 50;

  private final Protocol protocol;
  private final int fractionalBits;
  private final NetworkOptions network;
  private final OptionalDouble gigabytes;

  private Settings(
      Protocol protocol, int fractionalBits, NetworkOptions network, OptionalDouble gigabytes) {
    this.gigabytes = gigabytes;
    this.protocol = protocol;
    this.fractionalBits = fractionalBits;
    this.network = network;
  }

  /** The dealer protocol, with 16 fractional bits. */
  public static Settings defaults() {
    return new Settings(Protocol.DEALER, 16, NetworkOptions.defaults(), OptionalDouble.empty());
  }

  /** These settings with another protocol. */
  public Settings withProtocol(Protocol protocol) {
    return new Settings(protocol, fractionalBits, network, gigabytes);
  }

  /**
   * These settings with 8 to 24 fractional bits. Reals then range up to {@code 2^(62 - 2 bits)}.
   */
  public Settings withFractionalBits(int bits) {
    if (bits < 8 || bits > 24) {
      throw new IllegalArgumentException("fractional bits is " + bits + "; expected 8 to 24");
    }
    return new Settings(protocol, bits, network, gigabytes);
  }

  /** These settings with other time-outs. */
  public Settings withNetwork(NetworkOptions network) {
    return new Settings(protocol, fractionalBits, network, gigabytes);
  }

  /**
   * These settings with a limit on what the parties send each other, which may be infinite. An
   * operation that would pass it throws {@link TrafficLimitException} before it sends anything. By
   * default it is 50 GB under {@link Protocol#TWO_PARTY}, and there is none otherwise.
   */
  public Settings withTrafficLimit(double gigabytes) {
    if (!(gigabytes > 0)) {
      throw new IllegalArgumentException(
          "the traffic limit is " + gigabytes + " GB; expected more than 0");
    }
    return new Settings(protocol, fractionalBits, network, OptionalDouble.of(gigabytes));
  }

  /** The most bytes that the parties may send each other in one session. */
  public long trafficLimitBytes() {
    return (long)
        (1e9
            * gigabytes.orElse(
                protocol == Protocol.TWO_PARTY ? TWO_PARTY_GIGABYTES : Double.POSITIVE_INFINITY));
  }

  /** The protocol. */
  public Protocol protocol() {
    return protocol;
  }

  /** How many bits follow the binary point of a secret real. */
  public int fractionalBits() {
    return fractionalBits;
  }

  /** The options of {@link Session#connect}. */
  public NetworkOptions network() {
    return network;
  }
}
