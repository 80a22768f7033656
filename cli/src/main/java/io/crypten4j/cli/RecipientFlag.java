package io.crypten4j.cli;

import io.crypten4j.data.spi.ResultFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The party that alone gets a command's result. */
final class RecipientFlag {
  private static final String FLAG = "--reveal-to";

  @Option(
      names = FLAG,
      paramLabel = "NAME",
      description = "The party that gets the result. Every party must name the same.")
  @Nullable String name;

  private final TableFlags flags;
  private final String fileName;

  RecipientFlag(TableFlags flags, String fileName) {
    this.flags = flags;
    this.fileName = fileName;
  }

  String name() {
    return flags.required(name, FLAG + " NAME");
  }

  Path file() {
    return flags.out().resolve(fileName);
  }

  void requireAmong(List<String> parties) {
    TableFlags.requireParty(FLAG, name(), parties);
  }

  /** Only the recipient writes to the folder. */
  Optional<ResultFolder> openOut(List<String> runningHere, List<Path> inputs) {
    return runningHere.contains(name())
        ? Optional.of(ResultFolder.open(flags.out()).reading(inputs).writing(List.of(file())))
        : Optional.empty();
  }

  boolean isHere(TableJob job) {
    return !job.member.isMember() || job.member.name().equals(name());
  }

  /** Says who got the result, such as "the groups", and where it is. */
  void report(TableJob job, String result) {
    System.out.println(
        result + " were revealed to " + name() + (isHere(job) ? ", and are in " + file() : ""));
  }

  void forward(List<String> arguments) {
    TableFlags.add(arguments, FLAG, name);
  }
}
