package io.crypten4j.cli;

import io.crypten4j.cli.spi.Commands;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code crypten} command. */
@Command(
    name = "crypten",
    description = "Compute on several organisations' data without showing it to each other.",
    versionProvider = Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExit status: 0, 2 for bad input, 3 for a peer's failure.")
public final class Crypten {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          DemoCommand.class,
          TrainCommand.class,
          PredictCommand.class,
          RegressCommand.class,
          InferCommand.class,
          GenerateCommand.class,
          InspectCommand.class,
          StatsCommand.class,
          OverlapCommand.class,
          InitCommand.class,
          DealerCommand.class,
          ServeCommand.class,
          QueryCommand.class,
          RosterCommand.class,
          QuotaCommand.class,
          AuditCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  Crypten() {}

  /** Runs a subcommand, and exits with its status. */
  public static void main(String[] args) {
    System.exit(run(args));
  }

  /** Runs a subcommand, and gives its exit status. */
  public static int run(String... args) {
    return Commands.execute(new Crypten(), SUBCOMMANDS, args);
  }
}
