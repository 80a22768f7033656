package io.crypten4j.cli;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Predictions;
import io.crypten4j.data.Table;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.data.spi.Results;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten predict}. */
@Command(
    name = "predict",
    sortOptions = false,
    customSynopsis = {
      "crypten predict --model DIR --data NAME=FILE... --id COLUMN",
      "                       --reveal-to NAME --out DIR [OPTION]..."
    },
    description = "Score new rows with a trained model's shares, for one party's eyes.")
final class PredictCommand implements Callable<Integer> {
  @Mixin Flags flags = new Flags();

  @Mixin TableJob job = new TableJob();

  @Override
  public Integer call() {
    return job.run(flags, this::predict, this::report);
  }

  private void predict(Session mpc, Function<Party, Table> tables, Progress progress) {
    // A party without a table has no id column.
    List<String> id = flags.id.isEmpty() ? List.of("") : flags.id;
    PredictionOptions options =
        PredictionOptions.of(flags.model(), id)
            .withExactIds(flags.exactIds)
            .withRevealMatches(flags.revealMatches)
            .withRevealProbabilities(flags.revealProbabilities)
            .withNotes(progress::note);
    JointPrediction.revealTo(mpc, flags.recipient.name(), tables, options)
        .ifPresent(own -> OutFolder.finish(mpc, job.out(), results -> write(own, results)));
  }

  /** An earlier run's warnings go with its predictions. */
  private void write(Predictions predictions, Results results) {
    if (predictions.cappedOrUnknown().contains(true)) {
      predictions.writeWarnings(results.draft(flags.warnings()));
    } else {
      results.retire(flags.warnings());
    }
    predictions.write(results.draft(flags.recipient.file()));
  }

  private void report() {
    flags.recipient.report(job, "the predictions");
    if (flags.recipient.isHere(job) && Files.exists(flags.warnings())) {
      System.out.println(
          "the rows with a capped or unknown value are listed in " + flags.warnings());
    }
  }

  static final class Flags extends MatchingFlags {
    @Option(names = "--model", paramLabel = "DIR", description = "The --out of 'crypten train'.")
    @Nullable Path model;

    @Mixin RecipientFlag recipient = new RecipientFlag(this, "predictions.csv");

    @Option(
        names = "--reveal-probabilities",
        description =
            "Also give the recipient each class's probability, which tells it more about the model"
                + " and the others' columns. Every party must give it.")
    boolean revealProbabilities;

    Flags() {
      super("predict");
    }

    Path model() {
      return required(model, "--model DIR");
    }

    Path warnings() {
      return out().resolve("warnings.csv");
    }

    /** Those who only lend their shares of a pooled model are known from the model. */
    @Override
    List<String> localParties() {
      List<String> given = super.localParties();
      List<String> trained =
          ModelFiles.saved(model(), recipient.name()).map(SaveInfo::parties).orElse(List.of());
      if (trained.isEmpty() && given.size() < 2) {
        throw new IllegalArgumentException(
            "--model is %s; expected the folder that 'crypten train' wrote, with the shares of %s"
                .formatted(model(), recipient.name()));
      }
      return trained.containsAll(given) && trained.size() > given.size() ? trained : given;
    }

    @Override
    Map<String, Path> inputsOf(String party) {
      Map<String, Path> inputs = new LinkedHashMap<>(super.inputsOf(party));
      inputs.put("model shares of " + party, ModelFiles.shares(model(), party));
      inputs.put("preprocessing of " + party, ModelFiles.preprocessing(model(), party));
      return inputs;
    }

    /** Only the loaded model tells whether the others' columns are needed. */
    @Override
    boolean needsFile(String party) {
      return party.equals(recipient.name());
    }

    @Override
    void check(List<String> parties, List<String> runningHere) {
      if (!Files.isDirectory(model())) {
        throw new IllegalArgumentException(
            "--model is " + model() + "; expected the folder that 'crypten train' wrote");
      }
      recipient.requireAmong(parties);
      if (runningHere.contains(recipient.name())) {
        file(recipient.name());
      }
    }

    @Override
    Optional<ResultFolder> openOut(
        List<String> parties, List<String> runningHere, List<Path> inputs) {
      Optional<ResultFolder> folder = recipient.openOut(runningHere, inputs);
      folder.ifPresent(
          own -> {
            parties.forEach(party -> own.reading(ModelFiles.model(model(), party)));
            own.writing(List.of(recipient.file(), warnings()));
          });
      return folder;
    }

    @Override
    void forward(List<String> arguments) {
      add(arguments, "--model", model);
      recipient.forward(arguments);
      if (revealProbabilities) {
        arguments.add("--reveal-probabilities");
      }
    }
  }
}
