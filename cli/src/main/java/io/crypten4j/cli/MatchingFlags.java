package io.crypten4j.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** The flags of a command that can match the owners' ids. */
abstract class MatchingFlags extends TableFlags {
  @Option(
      names = "--reveal-matches",
      description =
          "Use the ids that all owners hold, in any order. Discloses those ids and each owner's"
              + " number of rows. Every party must give it.")
  boolean revealMatches;

  MatchingFlags(String command) {
    super(command);
  }

  @Override
  final List<String> forOwner(String name) {
    List<String> arguments = super.forOwner(name);
    if (revealMatches) {
      arguments.add("--reveal-matches");
    }
    return arguments;
  }
}
