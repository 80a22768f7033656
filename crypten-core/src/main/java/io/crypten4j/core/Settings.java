package io.crypten4j.core;

import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.internal.ring.Devices;
import java.util.OptionalDouble;

/** A session's immutable settings. All parties must choose the same protocol and precision. */
public final class Settings {
  private static final double TWO_PARTY_GIGABYTES = 50;

  private final Protocol protocol;
  private final int fractionalBits;
  private final NetworkOptions network;
  private final OptionalDouble gigabytes;
  private final String device;

  private Settings(
      Protocol protocol,
      int fractionalBits,
      NetworkOptions network,
      OptionalDouble gigabytes,
      String device) {
    this.device = device;
    this.gigabytes = gigabytes;
    this.protocol = protocol;
    this.fractionalBits = fractionalBits;
    this.network = network;
  }

  /** The dealer protocol, with 16 fractional bits. */
  public static Settings defaults() {
    return new Settings(
        Protocol.DEALER, 16, NetworkOptions.defaults(), OptionalDouble.empty(), Devices.CPU);
  }

  /** These settings with another protocol. */
  public Settings withProtocol(Protocol protocol) {
    return new Settings(protocol, fractionalBits, network, gigabytes, device);
  }

  /**
   * These settings with 8 to 24 fractional bits. Reals then range up to {@code 2^(62 - 2 bits)}.
   */
  public Settings withFractionalBits(int bits) {
    if (bits < 8 || bits > 24) {
      throw new IllegalArgumentException("fractional bits is " + bits + "; expected 8 to 24");
    }
    return new Settings(protocol, bits, network, gigabytes, device);
  }

  /** These settings with other time-outs. */
  public Settings withNetwork(NetworkOptions network) {
    return new Settings(protocol, fractionalBits, network, gigabytes, device);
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
    return new Settings(protocol, fractionalBits, network, OptionalDouble.of(gigabytes), device);
  }

  /**
   * These settings with large matrix products and convolutions on a device: {@code cpu}, {@code
   * opencl} for the first GPU, or {@code opencl:N}. All but the first need {@code crypten-gpu} on
   * the class path. Parties may differ in this, since every device gives the same bits.
   *
   * @throws IllegalArgumentException if there is no such device, listing those that there are
   */
  public Settings withDevice(String device) {
    Devices.require(device);
    return new Settings(protocol, fractionalBits, network, gigabytes, device);
  }

  /** Where large products are computed. */
  public String device() {
    return device;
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
