package io.crypten4j.cli;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.Family;
import io.crypten4j.data.JointRegression;
import io.crypten4j.data.RegressionOptions;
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

/** {@code crypten regress}. */
@Command(
    name = "regress",
    sortOptions = false,
    customSynopsis = {
      "crypten regress --data NAME=FILE... --id COLUMN --label COLUMN",
      "                       --family NAME --reveal-to NAME --out DIR [OPTION]..."
    },
    description = "Fit a regression on the owners' columns, with standard errors and p-values.")
final class RegressCommand implements Callable<Integer> {
  @Mixin Flags flags = new Flags();
  @Mixin TableJob job = new TableJob();

  @Override
  public Integer call() {
    return job.run(flags, this::regress, this::report);
  }

  private void regress(Session mpc, Function<Party, Table> tables, Progress progress) {
    JointRegression.revealTo(
            mpc, flags.recipient.name(), tables, flags.options().withNotes(progress::note))
        .ifPresent(
            own ->
                OutFolder.finish(
                    mpc, job.out(), results -> own.write(results.draft(flags.recipient.file()))));
  }

  private void report() {
    flags.recipient.report(job, "the coefficients");
  }

  static final class Flags extends MatchingFlags {
    @Mixin JoinFlag join = new JoinFlag();

    @Option(
        names = "--label",
        paramLabel = "COLUMN",
        description = "The column to explain; for cox, whether the event happened.")
    @Nullable String label;

    @Option(
        names = "--family",
        paramLabel = "NAME",
        description = "linear, logistic, poisson or cox.")
    @Nullable Family family;

    @Option(
        names = "--time",
        paramLabel = "COLUMN",
        description = "For cox: the time until the event or the censoring.")
    @Nullable String time;

    @Mixin RecipientFlag recipient = new RecipientFlag(this, "coefficients.csv");

    @Mixin ColumnFlags columns = new ColumnFlags();

    Flags() {
      super("regress");
    }

    RegressionOptions options() {
      RegressionOptions options =
          RegressionOptions.of(
                  id(),
                  required(label, "--label COLUMN"),
                  required(family, "--family linear|logistic|poisson|cox"))
              .withExactIds(exactIds)
              .withRevealMatches(revealMatches)
              .withJoin(join.given)
              .withIgnored(columns.ignored)
              .withCategorical(columns.categorical);
      return time == null ? options : options.withTime(time);
    }

    @Override
    void check(List<String> parties, List<String> runningHere) {
      options().check();
      recipient.requireAmong(parties);
    }

    @Override
    Optional<ResultFolder> openOut(
        List<String> parties, List<String> runningHere, List<Path> inputs) {
      return recipient.openOut(runningHere, inputs);
    }

    @Override
    void forward(List<String> arguments) {
      add(arguments, "--label", label);
      add(arguments, "--family", family);
      add(arguments, "--time", time);
      recipient.forward(arguments);
      join.forward(arguments);
      columns.forward(arguments);
    }
  }
}
