package io.crypten4j.comm;

import io.crypten4j.comm.internal.Durations;
import io.crypten4j.comm.spi.HostPort;
import io.crypten4j.comm.spi.ProxyUrl;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One member's time-outs, listening address, proxy and link shaping. Immutable; members need not
 * agree on them.
 */
public final class NetworkOptions {
  private record Route(@Nullable String listenAddress, @Nullable String proxy) {
    static final Route PLAIN = new Route(null, null);
  }

  private static final Duration LONGEST = Duration.ofDays(365);
  private static final NetworkOptions DEFAULTS =
      new NetworkOptions(
          Duration.ofMinutes(2), Duration.ofSeconds(30), Duration.ofSeconds(2), 0, 0, Route.PLAIN);

  private final Duration connectTimeout;
  private final Duration silenceTimeout;
  private final Duration grace;
  private final double rttMillis;
  private final double megabitsPerSecond;
  private final Route route;

  private NetworkOptions(
      Duration connectTimeout,
      Duration silenceTimeout,
      Duration grace,
      double rttMillis,
      double megabitsPerSecond,
      Route route) {
    this.route = route;
    this.connectTimeout = connectTimeout;
    this.silenceTimeout = silenceTimeout;
    this.grace = grace;
    this.rttMillis = rttMillis;
    this.megabitsPerSecond = megabitsPerSecond;
  }

  /** Two minutes to connect, 30 seconds of silence, a grace of 2 seconds, and no shaping. */
  public static NetworkOptions defaults() {
    return DEFAULTS;
  }

  /** Sets how long to wait for the other members to start. */
  public NetworkOptions withConnectTimeout(Duration timeout) {
    return new NetworkOptions(
        checked(timeout), silenceTimeout, grace, rttMillis, megabitsPerSecond, route);
  }

  /**
   * Sets how long a peer may send nothing, and so how long a broken connection has to resume. A
   * peer that only computes still sends heartbeats.
   */
  public NetworkOptions withSilenceTimeout(Duration timeout) {
    return new NetworkOptions(
        connectTimeout, checked(timeout), grace, rttMillis, megabitsPerSecond, route);
  }

  /**
   * Sets how long a member whose job could not start stays to tell parties that come late why.
   * Members that try again need zero, or they would keep passing an old failure on to each other.
   */
  public NetworkOptions withGrace(Duration time) {
    return new NetworkOptions(
        connectTimeout,
        silenceTimeout,
        time.isZero() ? time : checked(time),
        rttMillis,
        megabitsPerSecond,
        route);
  }

  /**
   * Imitates a slow network, for benchmarks. It shapes what this member sends, so give it to every
   * member, the dealer too. Zero turns either part off.
   *
   * @param rttMillis the round trip; data is delayed by half of it
   * @param megabitsPerSecond the rate of each direction of each link
   */
  public NetworkOptions withShaping(double rttMillis, double megabitsPerSecond) {
    if (!(rttMillis >= 0 && rttMillis <= 60_000)) {
      throw new IllegalArgumentException(
          "the round trip is " + rttMillis + " ms; expected 0 (off) to 60000");
    }
    if (megabitsPerSecond != 0 && !(megabitsPerSecond >= 0.001 && megabitsPerSecond <= 1e6)) {
      throw new IllegalArgumentException(
          "the rate is " + megabitsPerSecond + " Mbit/s; expected 0 (off) or 0.001 to 1000000");
    }
    return new NetworkOptions(
        connectTimeout, silenceTimeout, grace, rttMillis, megabitsPerSecond, route);
  }

  /**
   * Listens here instead of at the address in the cluster file, as behind a router or in a
   * container.
   *
   * @param address {@code HOST:PORT}, or a port alone for all interfaces
   */
  public NetworkOptions withListenAddress(String address) {
    return with(new Route(HostPort.listening(address).toString(), route.proxy()));
  }

  /**
   * Calls other members through a proxy, which resolves their names and sees only TLS.
   *
   * @param url {@code http://}, {@code socks5://} or {@code socks4://}, then {@code USER:PASSWORD@}
   *     if the proxy asks for them, then {@code HOST:PORT}
   */
  public NetworkOptions withProxy(String url) {
    ProxyUrl.parse(url);
    return with(new Route(route.listenAddress(), url));
  }

  /** Where this member listens, if not at its address in the cluster file. */
  public Optional<String> listenAddress() {
    return Optional.ofNullable(route.listenAddress());
  }

  /** The proxy's URL as it was given, with any password. */
  public Optional<String> proxy() {
    return Optional.ofNullable(route.proxy());
  }

  /** How long to wait for the other members to start. */
  public Duration connectTimeout() {
    return connectTimeout;
  }

  /** How long a peer may send nothing. */
  public Duration silenceTimeout() {
    return silenceTimeout;
  }

  /** How long parties that come late are told why a job could not start. */
  public Duration grace() {
    return grace;
  }

  /** The imitated round trip, or zero. */
  public double rttMillis() {
    return rttMillis;
  }

  /** The imitated rate, or zero. */
  public double megabitsPerSecond() {
    return megabitsPerSecond;
  }

  private NetworkOptions with(Route next) {
    return new NetworkOptions(
        connectTimeout, silenceTimeout, grace, rttMillis, megabitsPerSecond, next);
  }

  private static Duration checked(Duration timeout) {
    if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "the time-out is " + Durations.seconds(timeout) + "; expected 1 ms to 365 days");
    }
    return timeout;
  }
}
