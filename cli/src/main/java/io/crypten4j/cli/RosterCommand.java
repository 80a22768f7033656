package io.crypten4j.cli;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crypten roster}: changes the clients in a roster file, which a running server follows. */
@Command(
    name = "roster",
    description = "Add, renew, remove or list a service's clients, also while it runs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {"", "A client is answered only while every server's own roster lists it."})
final class RosterCommand {
  /** The file that all subcommands work on. */
  static final class FileOption {
    @Option(
        names = "--roster",
        paramLabel = "FILE",
        description = "The roster (default: roster.conf).")
    Path path = Path.of(InitCommand.ROSTER_FILE);
  }

  @Command(description = "Add clients. Confirm each fingerprint with its owner.")
  void add(
      @Parameters(paramLabel = "CARD", arity = "1..*", description = "Their cards.")
          List<Path> files,
      @Mixin FileOption file) {
    List<ClientCard> cards = files.stream().map(ClientCard::read).toList();
    change(file.path, cards, Roster::withClient);
    cards.forEach(card -> print("Added", card));
  }

  @Command(
      description = "Replace clients' certificates, or the members'. Confirm each fingerprint.")
  void renew(
      @Parameters(paramLabel = "CARD", arity = "0..*", description = "The clients' new cards.")
          @Nullable List<Path> files,
      @Option(
              names = "--cluster",
              paramLabel = "FILE",
              description = "Take the members from this file. Servers must then be started anew.")
          @Nullable Path clusterFile,
      @Mixin FileOption file) {
    if (files == null && clusterFile == null) {
      throw new IllegalArgumentException("give the clients' new cards, or --cluster FILE");
    }
    List<ClientCard> cards =
        files == null ? List.of() : files.stream().map(ClientCard::read).toList();
    List<UnaryOperator<Roster>> changes = new ArrayList<>();
    cards.forEach(
        card -> changes.add(roster -> roster.withoutClient(card.name()).withClient(card)));
    if (clusterFile != null) {
      Cluster cluster = Cluster.read(clusterFile);
      changes.add(roster -> withMembers(roster, cluster));
    }
    change(file.path, changes, (roster, change) -> change.apply(roster));
    cards.forEach(card -> print("Renewed", card));
    printHashes(Roster.read(file.path));
  }

  private static Roster withMembers(Roster roster, Cluster cluster) {
    Map<String, Integer> ports = new LinkedHashMap<>();
    roster.servers().forEach(name -> ports.put(name, roster.server(name).port()));
    return Roster.of(cluster, ports, roster.clients().stream().map(roster::client).toList());
  }

  private static void print(String done, ClientCard card) {
    System.out.printf(
        "%s %s%n    fingerprint %s%n    %s%n",
        done, card, card.fingerprint(), Validity.describe(card.certificate()));
  }

  @Command(description = "Remove clients, and end their connections and queries.")
  void remove(
      @Parameters(paramLabel = "NAME", arity = "1..*", description = "Their names.")
          List<String> names,
      @Mixin FileOption file) {
    change(file.path, names, Roster::withoutClient);
    names.forEach(name -> System.out.println("Removed " + name));
  }

  @Command(description = "List the clients, and the roster's hashes.")
  void list(@Mixin FileOption file) {
    Roster roster = Roster.read(file.path);
    for (String name : roster.clients()) {
      ClientCard card = roster.client(name);
      System.out.println(
          name + " " + card.fingerprint() + " " + Validity.describe(card.certificate()));
    }
    printHashes(roster);
  }

  static void printHashes(Roster roster) {
    System.out.println("  hash " + roster.fingerprint());
    System.out.println("  hash of the members alone " + roster.membersFingerprint());
  }

  /** All changes or none, and one command at a time: a lost removal would leave a client in. */
  private static <T> void change(Path file, List<T> changes, BiFunction<Roster, T, Roster> apply) {
    // A wrong path is refused before any folder is made for it.
    Roster.read(file);
    ResultFolder.open(Objects.requireNonNull(file.toAbsolutePath().getParent()))
        .create(
            List.of(),
            () -> {
              Roster roster = Roster.read(file);
              for (T change : changes) {
                roster = apply.apply(roster, change);
              }
              roster.write(file);
            });
  }
}
