package io.crypten4j.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** The flag of a command that can join tables without disclosing the matches. */
final class JoinFlag {
  @Option(
      names = "--join",
      description =
          "Use the ids that all owners hold, in any order, and let nobody learn which they are."
              + " Every party must give it.")
  boolean given;

  void forward(List<String> arguments) {
    if (given) {
      arguments.add("--join");
    }
  }
}
