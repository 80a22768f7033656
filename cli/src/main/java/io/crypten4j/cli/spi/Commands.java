package io.crypten4j.cli.spi;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs a picocli command with the errors and exit statuses that all of ours share. */
public final class Commands {

  /** JDK 17 crashes as it archives a lambda of a Java 5 interface, as these are (JDK-8274944). */
  private record Errors(String[] args)
      implements IParameterExceptionHandler, IExecutionExceptionHandler {
    @Override
    public int handleParseException(ParameterException error, String[] ignored) {
      return misuse(error, args);
    }

    @Override
    public int handleExecutionException(Exception error, CommandLine failed, ParseResult parsed) {
      return ExitStatus.report(error);
    }
  }

  private Commands() {}

  /** Parses the arguments, runs the command, and returns its exit status. */
  public static int execute(Object command, String... args) {
    return execute(command, List.of(), args);
  }

  /** The same for a command that leads to these others, in the order of its help. */
  public static int execute(Object command, List<Class<?>> subcommands, String... args) {
    // Started here, since SLF4J warns the user if two threads race to start it.
    LoggerFactory.getILoggerFactory();
    Errors errors = new Errors(args);
    CommandLine line =
        describe(command, subcommands, args)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(errors)
            .setExecutionExceptionHandler(errors);
    Optional<CommandLine> named =
        Stream.of(args)
            .limit(1)
            .map(line.getSubcommands()::get)
            .filter(Objects::nonNull)
            .findFirst();
    Optional<CommandAudit> audit = named.flatMap(CommandAudit::of);
    int status = run(line, args);
    if (!line.isUsageHelpRequested()
        && !named.map(CommandLine::isUsageHelpRequested).orElse(false)) {
      audit.ifPresent(records -> records.finish(status));
    }
    return status;
  }

  private static int run(CommandLine line, String[] args) {
    try {
      return line.execute(args);
    } catch (Error e) {
      return ExitStatus.report(e);
    }
  }

  /** Reading a subcommand's annotations is slow, so the others are left out if one is named. */
  private static CommandLine describe(Object command, List<Class<?>> subcommands, String[] args) {
    CommandLine line = new CommandLine(command);
    List<Class<?>> named =
        subcommands.stream()
            .filter(type -> args.length > 0 && nameOf(type).equals(args[0]))
            .toList();
    (named.isEmpty() ? subcommands : named).forEach(line::addSubcommand);
    return line;
  }

  private static String nameOf(Class<?> command) {
    return command.getAnnotation(CommandLine.Command.class).name();
  }

  private static int misuse(ParameterException error, String[] args) {
    CommandLine line = error.getCommandLine();
    if (args.length == 0) {
      line.usage(System.err);
      return ExitStatus.BAD_INPUT;
    }
    String help = "See '" + line.getCommandSpec().qualifiedName() + " --help'.";
    if (!line.getSubcommands().isEmpty()) {
      help = "The commands are " + String.join(", ", line.getSubcommands().keySet()) + ". " + help;
    }
    ExitStatus.print(error.getMessage() + System.lineSeparator() + help);
    if (line.getCommandSpec().findOption("--job") != null) {
      Withdrawal.announce(args);
    }
    return ExitStatus.BAD_INPUT;
  }
}
