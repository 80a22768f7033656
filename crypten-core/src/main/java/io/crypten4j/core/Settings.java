package io.crypten4j.core;

import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.spi.words.kernels.Devices;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A session's immutable settings. All parties must choose the same protocol, precision and traffic
 * limit.
 */
public final class Settings {

  private final Protocol protocol;
  private final int fractionalBits;
  private final NetworkOptions network;
  private final long trafficLimit;
  private final String device;
  private final @Nullable Audit audit;

  private Settings(
      Protocol protocol,
      int fractionalBits,
      NetworkOptions network,
      long trafficLimit,
      String device,
      @Nullable Audit audit) {
    this.audit = audit;
    this.device = device;
    this.trafficLimit = trafficLimit;
    this.protocol = protocol;
    this.fractionalBits = fractionalBits;
    this.network = network;
  }

  /** The dealer protocol, with 16 fractional bits. */
  public static Settings defaults() {
    return new Settings(
        Protocol.DEALER, 16, NetworkOptions.defaults(), Long.MAX_VALUE, Devices.CPU, null);
  }

  /** These settings with another protocol. */
  public Settings withProtocol(Protocol protocol) {
    return new Settings(protocol, fractionalBits, network, trafficLimit, device, audit);
  }

  /**
   * These settings with 8 to 24 fractional bits. Reals then range up to {@code 2^(62 - 2 bits)}.
   */
  public Settings withFractionalBits(int bits) {
    if (bits < 8 || bits > 24) {
      throw new IllegalArgumentException("fractional bits is " + bits + "; expected 8 to 24");
    }
    return new Settings(protocol, bits, network, trafficLimit, device, audit);
  }

  /** These settings with other time-outs. */
  public Settings withNetwork(NetworkOptions network) {
    return new Settings(protocol, fractionalBits, network, trafficLimit, device, audit);
  }

  /**
   * These settings with a limit on what the parties send each other; {@link Long#MAX_VALUE} is
   * none. An operation that would pass it throws {@link TrafficLimitException} before it sends
   * anything. By default there is none.
   */
  public Settings withTrafficLimitBytes(long bytes) {
    if (bytes < 1) {
      throw new IllegalArgumentException(
          "the traffic limit is " + bytes + " bytes; expected at least 1");
    }
    return new Settings(protocol, fractionalBits, network, bytes, device, audit);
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
    return new Settings(protocol, fractionalBits, network, trafficLimit, device, audit);
  }

  /**
   * These settings with a record, at each member that uses them, of the job and of all that it
   * discloses. By default there is none.
   */
  public Settings withAudit(Audit audit) {
    return new Settings(protocol, fractionalBits, network, trafficLimit, device, audit);
  }

  /** Where the members keep their records, if they do. */
  public Optional<Audit> audit() {
    return Optional.ofNullable(audit);
  }

  /** Where large products are computed. */
  public String device() {
    return device;
  }

  /** The most bytes that the parties may send each other in one session. */
  public long trafficLimitBytes() {
    return trafficLimit;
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
