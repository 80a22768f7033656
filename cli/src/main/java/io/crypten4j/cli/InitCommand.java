package io.crypten4j.cli;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.internal.Names;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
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
  @Command(description = "Make one member's private key, and its public card for the others.")
  void member(
      @Parameters(paramLabel = "NAME", description = "The member's name.") String name,
      @Option(
              names = "--address",
              required = true,
              paramLabel = "HOST:PORT",
              description = "Where the other members reach this one.")
          String address,
      @Option(names = "--dealer", description = "This member is the dealer, not a party.")
          boolean dealer,
      @Option(
              names = "--out",
              defaultValue = ".",
              paramLabel = "DIR",
              description = "The folder for NAME.key and NAME.card (default: this one).")
          Path out)
      throws IOException {
    MemberKey key = MemberKey.generate(name);
    Member member = Member.at(name, address, dealer, key.certificate());
    Path keyFile = newFile(out, name + ".key");
    Path cardFile = newFile(out, name + ".card");
    key.write(keyFile);
    Cluster.of(List.of(member)).write(cardFile);
    System.out.println("Wrote " + keyFile + ". Give it to nobody.");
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
          Path out)
      throws IOException {
    Cluster cluster =
        Cluster.of(cards.stream().flatMap(card -> Cluster.read(card).members().stream()).toList());
    requireTwo(cluster.parties());
    Path file = newFile(out, Names.CLUSTER_FILE);
    cluster.write(file);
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
          Path out) {
    requireTwo(parties);
    LoopbackCluster local = LoopbackCluster.create(parties, noDealer ? null : "dealer");
    System.out.println("Wrote " + local.writeTo(out) + ", and each member's key beside it.");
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
          Path out)
      throws IOException {
    MemberKey key = MemberKey.generate(name);
    Path keyFile = newFile(out, name + ".key");
    Path cardFile = newFile(out, name + ".card");
    key.write(keyFile);
    ClientCard card = ClientCard.of(key);
    card.write(cardFile);
    System.out.println("Wrote " + keyFile + ". Give it to nobody.");
    System.out.println("Wrote " + cardFile + ". Send it to the servers.");
    System.out.println("  fingerprint " + card.fingerprint());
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
          Path out)
      throws IOException {
    Roster roster =
        Roster.of(Cluster.read(cluster), ports, cards.stream().map(ClientCard::read).toList());
    Path file = newFile(out, "roster.conf");
    roster.write(file);
    System.out.println("Wrote " + file + ". Give it to every server and client.");
    System.out.println("  hash " + roster.fingerprint());
  }

  private static void requireTwo(List<String> parties) {
    if (parties.size() < 2) {
      throw new IllegalArgumentException(
          "a cluster needs at least two parties besides the dealer, but has " + parties);
    }
  }

  private static Path newFile(Path folder, String name) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path file = folder.resolve(name).normalize();
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new IllegalArgumentException(
          file + " already exists; move it away, or choose another folder with --out");
    }
    return file;
  }

  private static String describe(Member member) {
    return "  %s, %s at %s%n    fingerprint %s"
        .formatted(
            member.name(),
            member.isDealer() ? "the dealer" : "a party",
            member.address(),
            member.fingerprint());
  }
}
