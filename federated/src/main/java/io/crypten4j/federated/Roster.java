package io.crypten4j.federated;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.HostPort;
import io.crypten4j.comm.spi.ProxyUrl;
import io.crypten4j.comm.spi.Sha256;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who takes part in a service: a cluster's members, the ports on which some of them serve clients,
 * and the clients that are let in. For federated averaging all must hold the same one, and for the
 * inference service the same members. Immutable.
 */
public final class Roster {
  private final Cluster cluster;
  private final Map<String, Integer> ports;
  private final SortedMap<String, ClientCard> cards = new TreeMap<>();

  private final Map<String, InetSocketAddress> listening;
  private final @Nullable String proxy;

  private Roster(
      Cluster cluster,
      Map<String, Integer> ports,
      Collection<ClientCard> clients,
      Map<String, InetSocketAddress> listening,
      @Nullable String proxy) {
    this.listening = listening;
    this.proxy = proxy;
    this.cluster = cluster;
    this.ports = new LinkedHashMap<>(ports);
    Map<X509Certificate, String> names = new HashMap<>();
    cluster.members().forEach(member -> names.put(member.certificate(), member.name()));
    Set<String> taken = new HashSet<>(names.values());
    for (ClientCard card : clients) {
      cards.put(card.name(), card);
      String earlier = names.put(card.certificate(), card.name());
      if (!taken.add(card.name())) {
        throw new IllegalArgumentException("the roster names " + card.name() + " twice");
      }
      if (earlier != null) {
        throw new IllegalArgumentException(
            earlier + " and " + card.name() + " share a key; each needs its own");
      }
    }
  }

  /** A roster in which the members that {@code ports} names serve clients on those ports. */
  public static Roster of(Cluster cluster, Map<String, Integer> ports, List<ClientCard> clients) {
    if (ports.isEmpty()) {
      throw new IllegalArgumentException("a roster needs a member with a port for clients");
    }
    Set<String> addresses = new HashSet<>();
    cluster.members().forEach(member -> addresses.add(member.address()));
    ports.forEach(
        (name, port) -> {
          Member member = cluster.member(name);
          if (member.isDealer()) {
            throw new IllegalArgumentException(name + " is the dealer, and cannot serve clients");
          }
          String address = onPort(member, port).address();
          if (!addresses.add(address)) {
            throw new IllegalArgumentException(
                name + " cannot serve clients at " + address + ", which is in use in the roster");
          }
        });
    return new Roster(cluster, ports, clients, Map.of(), null);
  }

  /** Reads a roster file. */
  public static Roster read(Path file) {
    return RosterFile.read(file);
  }

  /** Writes the roster file, replacing any earlier one in a single step. */
  public void write(Path file) {
    RosterFile.write(this, file);
  }

  /** The members, with the addresses at which they reach each other. */
  public Cluster cluster() {
    return cluster;
  }

  /** The names of the members that serve clients, in the cluster's order. */
  public List<String> servers() {
    return cluster.parties().stream().filter(ports::containsKey).toList();
  }

  /** A server, with the address at which clients reach it. */
  public Member server(String name) {
    Integer port = ports.get(name);
    if (port == null) {
      throw new IllegalArgumentException(
          "the roster has no server '" + name + "'; its servers are " + servers());
    }
    return onPort(cluster.member(name), port);
  }

  /** The clients' names, sorted. */
  public List<String> clients() {
    return List.copyOf(cards.keySet());
  }

  /** A client's card. */
  public ClientCard client(String name) {
    ClientCard card = cards.get(name);
    if (card == null) {
      throw new IllegalArgumentException("the roster has no client '" + name + "'");
    }
    return card;
  }

  /** This roster with one more client, whose name and key must be new to it. */
  public Roster withClient(ClientCard card) {
    List<ClientCard> more = new ArrayList<>(cards.values());
    more.add(card);
    return new Roster(cluster, ports, more, listening, proxy);
  }

  /** This roster without one of its clients. */
  public Roster withoutClient(String name) {
    List<ClientCard> fewer = new ArrayList<>(cards.values());
    fewer.remove(client(name));
    return new Roster(cluster, ports, fewer, listening, proxy);
  }

  /**
   * This roster, under which a server takes its clients at {@code HOST:PORT} of its own machine,
   * and not at the address at which they reach it. A port alone means all interfaces. It is for
   * this process, and not written to the file.
   */
  public Roster withListenAddress(String server, String address) {
    Member listener = server(server);
    HostPort at = HostPort.listening(address);
    InetSocketAddress local = new InetSocketAddress(at.host(), at.port());
    if (local.isUnresolved()) {
      throw new IllegalArgumentException(
          listener.name() + " cannot listen on " + address + ": unknown host");
    }
    Map<String, InetSocketAddress> all = new HashMap<>(listening);
    all.put(server, local);
    return new Roster(cluster, ports, cards.values(), all, proxy);
  }

  /** What {@link #withListenAddress} has set for a server. */
  public Optional<InetSocketAddress> listenAddress(String server) {
    return Optional.ofNullable(listening.get(server));
  }

  /**
   * This roster, whose servers' ports for clients are reached through a proxy: {@code
   * http://HOST:PORT}, {@code socks5://HOST:PORT} or {@code socks4://HOST:PORT}, with any {@code
   * USER:PASSWORD@} before the host. The proxy looks their names up, and TLS goes through it. It is
   * for this process, and not written to the file.
   */
  public Roster withProxy(String url) {
    ProxyUrl.parse(url);
    return new Roster(cluster, ports, cards.values(), listening, url);
  }

  /** What {@link #withProxy} has set. */
  public Optional<String> proxy() {
    return Optional.ofNullable(proxy);
  }

  /**
   * The SHA-256 digest of all roles, names and keys, for people to compare over another channel.
   * Addresses may differ between copies.
   */
  public String fingerprint() {
    StringBuilder text = memberLines();
    cards
        .values()
        .forEach(card -> text.append("client " + card.name() + " " + card.fingerprint() + "\n"));
    return Sha256.hex(text.toString());
  }

  /** As {@link #fingerprint}, for the members alone: it stays the same as clients come and go. */
  public String membersFingerprint() {
    return Sha256.hex(memberLines().toString());
  }

  private StringBuilder memberLines() {
    StringBuilder text = new StringBuilder();
    for (Member member : cluster.members()) {
      String role =
          member.isDealer() ? "dealer" : ports.containsKey(member.name()) ? "server" : "party";
      text.append(role + " " + member.name() + " " + member.fingerprint() + "\n");
    }
    return text;
  }

  private static Member onPort(Member member, int port) {
    return Member.of(member.name(), member.host(), port, false, member.certificate());
  }

  @Override
  public String toString() {
    return "Roster[servers " + servers() + ", " + cards.size() + " clients]";
  }
}
