package io.crypten4j.comm;

import io.crypten4j.comm.spi.Certificates;
import io.crypten4j.comm.spi.Names;
import io.crypten4j.comm.spi.SettingsFile;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/**
 * Who may take part in jobs: every member's name, address and certificate. It holds no secret, but
 * whoever can change a member's copy decides whom that member trusts. A cluster of one member is
 * that member's card, which it hands to the others.
 */
public final class Cluster {
  private static final String KIND = "cluster";
  private static final int VERSION = 1;

  private final List<Member> members;

  private Cluster(List<Member> members) {
    this.members = List.copyOf(members);
  }

  /**
   * A cluster of members with distinct names, addresses and keys. At most one is the dealer, and at
   * most one is outbound only.
   */
  public static Cluster of(List<Member> members) {
    Names.distinct(members.stream().map(Member::name).toList());
    for (int i = 0; i < members.size(); i++) {
      for (Member earlier : members.subList(0, i)) {
        checkApart(earlier, members.get(i));
      }
    }
    return new Cluster(members);
  }

  /** Reads a cluster file or a member's card. */
  public static Cluster read(Path file) {
    List<Member> members =
        SettingsFile.read(file, KIND, VERSION, List.of("role", "address", "certificate")).stream()
            .map(Cluster::parse)
            .toList();
    try {
      return of(members);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  /** Writes the cluster file, replacing any earlier one in a single step. */
  public void write(Path file) {
    StringBuilder text = new StringBuilder("# Members of a CrypTen4J cluster. Holds no secret.\n");
    text.append(SettingsFile.formatLine(KIND, VERSION)).append('\n');
    for (Member member : members) {
      text.append("\n[").append(member.name()).append("]\n");
      text.append("role = ").append(member.isDealer() ? "dealer" : "party").append('\n');
      text.append("address = ").append(member.address()).append('\n');
      text.append("certificate = ").append(Certificates.encode(member.certificate())).append('\n');
    }
    SettingsFile.write(file, KIND, text);
  }

  /** Every member, the dealer included, in the file's order. */
  public List<Member> members() {
    return members;
  }

  /** The member of this name, which must exist. */
  public Member member(String name) {
    for (Member member : members) {
      if (member.name().equals(name)) {
        return member;
      }
    }
    throw new IllegalArgumentException(
        "the cluster has no member '%s'; its members are %s"
            .formatted(name, members.stream().map(Member::name).toList()));
  }

  /** The names of all members but the dealer, in the file's order. */
  public List<String> parties() {
    return members.stream().filter(member -> !member.isDealer()).map(Member::name).toList();
  }

  /** The dealer's name, if the cluster has one. */
  public Optional<String> dealer() {
    return members.stream().filter(Member::isDealer).map(Member::name).findFirst();
  }

  @Override
  public String toString() {
    return "Cluster" + members;
  }

  private static Member parse(SettingsFile.Section section) {
    boolean dealer = section.get("role", Cluster::isDealerRole);
    X509Certificate certificate = section.get("certificate", Certificates::decode);
    if (!section.has("address")) {
      return Member.outboundOnly(section.name(), dealer, certificate);
    }
    return section.get("address", text -> Member.at(section.name(), text, dealer, certificate));
  }

  private static boolean isDealerRole(String role) {
    if (!role.equals("party") && !role.equals("dealer")) {
      throw new IllegalArgumentException("the role is '" + role + "'; expected party or dealer");
    }
    return role.equals("dealer");
  }

  private static void checkApart(Member a, Member b) {
    String both = a.name() + " and " + b.name();
    if (a.isDealer() && b.isDealer()) {
      throw new IllegalArgumentException(both + " are both dealers; a cluster has at most one");
    }
    if (a.isOutboundOnly() && b.isOutboundOnly()) {
      throw new IllegalArgumentException(
          both + " are both outbound only, so neither can call the other; one needs an address");
    }
    if (a.address().equalsIgnoreCase(b.address())) {
      throw new IllegalArgumentException(
          both + " share the address " + a.address() + "; each needs its own");
    }
    if (a.certificate().getPublicKey().equals(b.certificate().getPublicKey())) {
      throw new IllegalArgumentException(both + " share a key; each needs its own");
    }
  }
}
