package io.crypten4j.core;

import io.crypten4j.comm.NetworkOptions;

/** A session's immutable settings. All parties must choose the same protocol and precision. */
public final class Settings {
  private final Protocol protocol;
  private final int fractionalBits;
  private final NetworkOptions network;

  private Settings(Protocol protocol, int fractionalBits, NetworkOptions network) {
    this.protocol = protocol;
    this.fractionalBits = fractionalBits;
    this.network = network;
  }

  /** The dealer protocol, with 16 fractional bits. */
  public static Settings defaults() {
    return new Settings(Protocol.DEALER, 16, NetworkOptions.defaults());
  }

  /** These settings with another protocol. */
  public Settings withProtocol(Protocol protocol) {
    return new Settings(protocol, fractionalBits, network);
  }

  /**
   * These settings with 8 to 24 fractional bits. Reals then range up to {@code 2^(62 - 2 bits)}.
   */
  public Settings withFractionalBits(int bits) {
    if (bits < 8 || bits > 24) {
      throw new IllegalArgumentException("fractional bits is " + bits + "; expected 8 to 24");
    }
    return new Settings(protocol, bits, network);
  }

  /** These settings with other time-outs. */
  public Settings withNetwork(NetworkOptions network) {
    return new Settings(protocol, fractionalBits, network);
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
