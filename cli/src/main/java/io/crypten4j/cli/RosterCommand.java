package io.crypten4j.cli;

import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crypten roster}: changes the clients in a roster file, which a running server follows. */
@Command(
    name = "roster",
    description = "Add, remove or list a service's clients, also while it runs.",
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
    cards.forEach(
        card -> System.out.printf("Added %s%n    fingerprint %s%n", card, card.fingerprint()));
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
    roster
        .clients()
        .forEach(name -> System.out.println(name + " " + roster.client(name).fingerprint()));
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
