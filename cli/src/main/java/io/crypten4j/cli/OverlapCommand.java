package io.crypten4j.cli;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.JointOverlap;
import io.crypten4j.data.OverlapOptions;
import io.crypten4j.data.Table;
import io.crypten4j.data.spi.ResultFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten overlap}. */
@Command(
    name = "overlap",
    sortOptions = false,
    customSynopsis = {
      "crypten overlap --data NAME=FILE --data NAME=FILE... --id COLUMN",
      "                       [--group-by COLUMN] [--column COLUMN]",
      "                       --reveal-to NAME --out DIR [OPTION]..."
    },
    description =
        "Count and sum the rows that all owners share, by group, and hide which they are.")
final class OverlapCommand implements Callable<Integer> {
  @Mixin Flags flags = new Flags();
  @Mixin TableJob job = new TableJob();

  @Override
  public Integer call() {
    return job.run(flags, this::overlap, this::report);
  }

  private void overlap(Session mpc, Function<Party, Table> tables, Progress progress) {
    JointOverlap.revealTo(
            mpc, flags.recipient.name(), tables, flags.options().withNotes(progress::note))
        .ifPresent(
            own ->
                OutFolder.finish(
                    mpc, job.out(), results -> own.write(results.draft(flags.recipient.file()))));
  }

  private void report() {
    flags.recipient.report(job, "the groups");
    System.out.println(
        "groups of under 10 matched ids are withheld; if those have under 10 together, so is the"
            + " smallest other group");
  }

  static final class Flags extends TableFlags {
    @Option(
        names = "--group-by",
        paramLabel = "COLUMN",
        description =
            "The column, of any one owner, that names each row's group (default: one group).")
    @Nullable String groupBy;

    @Option(
        names = "--column",
        paramLabel = "COLUMN",
        description =
            "The column of amounts, at whose owner an id may repeat (default: only count).")
    @Nullable String column;

    @Mixin RecipientFlag recipient = new RecipientFlag(this, "groups.csv");

    Flags() {
      super("overlap");
    }

    OverlapOptions options() {
      OverlapOptions options = OverlapOptions.of(id()).withExactIds(exactIds);
      if (groupBy != null) {
        options = options.withGroupBy(groupBy);
      }
      return column == null ? options : options.withColumn(column);
    }

    @Override
    void check(List<String> parties, List<String> runningHere) {
      recipient.requireAmong(parties);
      // Refuses a bad --id before any member is started.
      options();
    }

    @Override
    Optional<ResultFolder> openOut(
        List<String> parties, List<String> runningHere, List<Path> inputs) {
      return recipient.openOut(runningHere, inputs);
    }

    @Override
    void forward(List<String> arguments) {
      add(arguments, "--group-by", groupBy);
      add(arguments, "--column", column);
      recipient.forward(arguments);
    }
  }
}
