package io.crypten4j.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that override the guesses about input columns. */
final class ColumnFlags {
  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      description = "A column to leave out. Repeat for several.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--categorical",
      paramLabel = "COLUMN",
      description = "A column whose numbers are codes, not amounts. Repeat for several.")
  List<String> categorical = new ArrayList<>();

  void forward(List<String> arguments) {
    ignored.forEach(column -> TableFlags.add(arguments, "--ignore", column));
    categorical.forEach(column -> TableFlags.add(arguments, "--categorical", column));
  }
}
