package io.crypten4j.cli;

import io.crypten4j.data.JointTraining;
import io.crypten4j.data.Summary;
import io.crypten4j.data.spi.ModelFiles;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code crypten train}. */
@Command(
    name = "train",
    sortOptions = false,
    customSynopsis = {
      "crypten train --data NAME=FILE --data NAME=FILE... --id COLUMN",
      "                     --label COLUMN --out DIR [OPTION]..."
    },
    description =
        "Train one model on several owners' columns or pooled rows, and reveal only its score.")
final class TrainCommand implements Callable<Integer> {
  @Mixin TrainFlags flags = new TrainFlags();

  @Mixin TableJob job = new TableJob();

  @Override
  public Integer call() {
    return run(() -> report(Summary.read(ModelFiles.summary(flags.out()))));
  }

  /** Trains, and leaves the results in the folder without reporting them. */
  int runAll() {
    return run(() -> {});
  }

  private int run(Runnable report) {
    return job.run(
        flags,
        (mpc, tables, progress) ->
            flags.report.around(
                mpc,
                "Training to predict " + flags.label,
                () ->
                    JointTraining.trainRevealingScore(
                        mpc, tables, flags.options().withListener(progress))),
        report);
  }

  private void report(Summary summary) {
    System.out.println(summary.score());
    compare(summary);
    System.out.printf(
        Locale.ROOT,
        "%d rows, %d epochs, %d rounds, %.1f MB between the parties, %.1f s; results are in %s%n",
        summary.rows(),
        summary.epochs(),
        summary.rounds(),
        summary.bytes() / 1e6,
        summary.seconds(),
        flags.out());
  }

  private static void compare(Summary summary) {
    System.out.println("  this model:               " + summary.score().details());
    summary
        .guessing()
        .ifPresent(score -> System.out.println("  always guessing:          " + score.details()));
    String rows = summary.score().hidesMatches() ? ", on all its held-out rows" : "";
    summary
        .alone()
        .ifPresent(
            score -> System.out.println("  the label's owner alone:  " + score.details() + rows));
    if (summary.isNoBetterThanGuessing()) {
      System.out.println("the model is no better than guessing, as far as these rows can tell");
    } else if (summary.isNoBetterThanAlone()) {
      System.out.println(
          "the model is no better than the label's owner alone, as far as these rows can tell");
    }
  }
}
