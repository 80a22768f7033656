package io.crypten4j.cli;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Names;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crypten init}: keys, members' cards and cluster files. It replaces no file. */
@Command(
    name = "init",
    description = "Make keys and a cluster file.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Across hosts, each organisation runs 'init member' and sends its card to the",
      "others; each then runs 'init cluster' on all the cards, in the same order."
    })
final class InitCommand {
  static final String ROSTER_FILE = "roster.conf";

  @Command(description = "Make one member's private key, and its public card for the others.")
  void member(
      @Parameters(paramLabel = "NAME", description = "The member's name.") String name,
      @Option(
              names = "--address",
              paramLabel = "HOST:PORT",
              description = "Where the other members reach this one.")
          @Nullable String address,
      @Option(
              names = "--outbound-only",
              description = "This member opens no port, and calls the others.")
          boolean outboundOnly,
      @Option(names = "--dealer", description = "This member is the dealer, not a party.")
          boolean dealer,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for NAME.key and NAME.card (default: this one).")
          Path out,
      @Mixin CertificateFlags certificate) {
    if (outboundOnly == (address != null)) {
      throw new IllegalArgumentException("give either --address HOST:PORT or --outbound-only");
    }
    MemberKey key = certificate.key(name, out);
    Member member =
        address == null
            ? Member.outboundOnly(name, dealer, key.certificate())
            : Member.at(name, address, dealer, key.certificate());
    Path cardFile = writeKeyAndCard(out, key, certificate, Cluster.of(List.of(member))::write);
    System.out.println("Wrote " + cardFile + ". Send it to the other members.");
    System.out.println(describe(member));
  }

  @Command(description = "Merge members' cards into a cluster file.")
  void cluster(
      @Parameters(
              paramLabel = "CARD",
              arity = "1..*",
              description = "Every member's card, in the same order at all members.")
          List<Path> cards,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for cluster.conf (default: this one).")
          Path out) {
    Cluster cluster =
        Cluster.of(cards.stream().flatMap(card -> Cluster.read(card).members().stream()).toList());
    requireTwo(cluster.parties());
    Path file = create(out, Names.CLUSTER_FILE, cluster::write);
    System.out.println("Wrote " + file + ". Confirm each fingerprint with its owner.");
    cluster.members().forEach(member -> System.out.println(describe(member)));
  }

  @Command(description = "Make a whole cluster on this machine, with all its keys, to try things.")
  void local(
      @Parameters(paramLabel = "PARTY", arity = "1..*", description = "The parties' names.")
          List<String> parties,
      @Option(names = "--no-dealer", description = "Add no member named 'dealer'.")
          boolean noDealer,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for cluster.conf and the keys (default: this one).")
          Path out,
      @Mixin CertificateFlags.Lifetime lifetime) {
    requireTwo(parties);
    LoopbackCluster local =
        LoopbackCluster.create(parties, noDealer ? null : "dealer", lifetime.get());
    ResultFolder.open(out).create(List.of(), () -> local.writeTo(out));
    System.out.println(
        "Wrote " + out.resolve(Names.CLUSTER_FILE) + ", and each member's key beside it.");
    local.cluster().members().forEach(member -> System.out.println(describe(member)));
  }

  @Command(description = "Make a client's private key, and its public card for the servers.")
  void client(
      @Parameters(paramLabel = "NAME", description = "The client's name.") String name,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for NAME.key and NAME.card (default: this one).")
          Path out,
      @Mixin CertificateFlags certificate) {
    MemberKey key = certificate.key(name, out);
    ClientCard card = ClientCard.of(key);
    Path cardFile = writeKeyAndCard(out, key, certificate, card::write);
    System.out.println("Wrote " + cardFile + ". Send it to the servers.");
    System.out.println("  fingerprint " + card.fingerprint());
    System.out.println("  " + Validity.describe(card.certificate()));
  }

  @Command(description = "List a cluster's servers and their clients in a roster file.")
  void roster(
      @Parameters(paramLabel = "CARD", arity = "1..*", description = "Every client's card.")
          List<Path> cards,
      @Option(
              names = "--cluster",
              required = true,
              paramLabel = "FILE",
              description = "The members.")
          Path cluster,
      @Option(
              names = "--server",
              required = true,
              paramLabel = "NAME=PORT",
              description = "A member that serves clients, and its port for them.")
          Map<String, Integer> ports,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for roster.conf (default: this one).")
          Path out) {
    Roster roster =
        Roster.of(Cluster.read(cluster), ports, cards.stream().map(ClientCard::read).toList());
    Path file = create(out, ROSTER_FILE, roster::write);
    System.out.println("Wrote " + file + ". Give it to every server and client.");
    RosterCommand.printHashes(roster);
  }

  private static void requireTwo(List<String> parties) {
    if (parties.size() < 2) {
      throw new IllegalArgumentException(
          "a cluster needs at least two parties besides the dealer, but has " + parties);
    }
  }

  /** Gives the card's file. */
  private static Path writeKeyAndCard(
      Path folder, MemberKey key, CertificateFlags flags, Consumer<Path> card) {
    String keyName = flags.stem(key) + ".key";
    String cardName = flags.stem(key) + ".card";
    ResultFolder.open(folder)
        .create(
            List.of(keyName, cardName),
            () -> {
              key.write(folder.resolve(keyName));
              card.accept(folder.resolve(cardName));
            });
    System.out.println("Wrote " + folder.resolve(keyName).normalize() + ". " + flags.advice(key));
    return folder.resolve(cardName).normalize();
  }

  private static Path create(Path folder, String name, Consumer<Path> write) {
    ResultFolder.open(folder).create(List.of(name), () -> write.accept(folder.resolve(name)));
    return folder.resolve(name).normalize();
  }

  private static String describe(Member member) {
    return "  %s, %s %s%n    fingerprint %s%n    %s"
        .formatted(
            member.name(),
            member.isDealer() ? "the dealer" : "a party",
            member.isOutboundOnly() ? "that is outbound only" : "at " + member.address(),
            member.fingerprint(),
            Validity.describe(member.certificate()));
  }
}
