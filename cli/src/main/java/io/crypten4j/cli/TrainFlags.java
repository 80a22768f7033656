package io.crypten4j.cli;

import io.crypten4j.data.LearnerKind;
import io.crypten4j.data.TaskKind;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.ResultFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that describe a training. */
final class TrainFlags extends MatchingFlags {
  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "The column to predict, which one file holds, or all if their rows are pooled.")
  @Nullable String label;

  @Option(
      names = "--exact-labels",
      description =
          "Take each spelling of the label for a class, and let pooled owners hold any classes."
              + " Every party must give it.")
  boolean exactLabels;

  @Option(
      names = "--task",
      paramLabel = "NAME",
      description = "classification or regression (default: guessed from the label's values).")
  @Nullable TaskKind task;

  @Mixin ColumnFlags columns = new ColumnFlags();

  @Mixin JoinFlag join = new JoinFlag();

  @Option(
      names = "--learner",
      paramLabel = "NAME",
      description = "linear, trees or mlp (default: trees).")
  @Nullable LearnerKind learner;

  @Option(names = "--depth", paramLabel = "N", description = "Levels of each tree (default: 3).")
  @Nullable Integer depth;

  @Option(
      names = "--hidden",
      paramLabel = "N",
      split = ",",
      description = "Train a perceptron with these hidden layers, or 0 for none (default: 32).")
  List<Integer> hidden = new ArrayList<>();

  @Option(
      names = "--epochs",
      paramLabel = "N",
      description =
          "The number of trees, of Newton steps or of a perceptron's passes (default: to suit the rows).")
  @Nullable Integer epochs;

  @Option(
      names = "--holdout",
      paramLabel = "SHARE",
      description = "The share of rows to score on (default: 0.2).")
  @Nullable Double holdout;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the held-out rows and the batches, never masks (default: 0).")
  @Nullable Long seed;

  @Option(
      names = "--resume",
      description = "Go on from the newest checkpoint in --out that all parties hold.")
  boolean resume;

  @Option(
      names = "--reveal-model-to",
      paramLabel = "NAME",
      description =
          "Write model.onnx for this party, which discloses the others' means and scales to it."
              + " Every party must name the same.")
  @Nullable String modelRecipient;

  @Mixin ReportFlags report = new ReportFlags();

  TrainFlags() {
    super("train");
  }

  TrainingOptions options() {
    TrainingOptions options = TrainingOptions.of(id(), required(label, "--label COLUMN"));
    options = options.withFolder(out()).withResume(resume).withRevealMatches(revealMatches);
    options = options.withExactIds(exactIds).withExactLabels(exactLabels);
    options = modelRecipient == null ? options : options.withRevealModelTo(modelRecipient);

    if (!hidden.isEmpty()) {
      options = options.withHidden(hidden.equals(List.of(0)) ? List.of() : hidden);
    }
    options =
        options
            .withJoin(join.given)
            .withIgnored(columns.ignored)
            .withCategorical(columns.categorical);
    options = task == null ? options : options.withTask(task);
    options = learner == null ? options : options.withLearner(learner);
    options = depth == null ? options : options.withDepth(depth);
    options = epochs == null ? options : options.withEpochs(epochs);
    options = holdout == null ? options : options.withHoldout(holdout);
    return seed == null ? options : options.withSeed(seed);
  }

  @Override
  void check(List<String> parties, List<String> runningHere) {
    options();
    if (modelRecipient != null) {
      requireParty("--reveal-model-to", modelRecipient, parties);
    }
  }

  @Override
  Optional<ResultFolder> openOut(
      List<String> parties, List<String> runningHere, List<Path> inputs) {
    ResultFolder folder = ResultFolder.open(out()).reading(inputs);
    report.check(inputs).ifPresent(folder::reserving);
    return Optional.of(folder.writing(ModelFiles.places(out(), parties)));
  }

  @Override
  List<String> forFirstOwner() {
    return report.forwarded();
  }

  @Override
  void forward(List<String> arguments) {
    add(arguments, "--label", label);
    add(arguments, "--task", task);
    columns.forward(arguments);
    add(arguments, "--learner", learner);
    add(arguments, "--depth", depth);
    join.forward(arguments);
    hidden.forEach(size -> add(arguments, "--hidden", size));
    add(arguments, "--epochs", epochs);
    add(arguments, "--holdout", holdout);
    add(arguments, "--seed", seed);
    add(arguments, "--reveal-model-to", modelRecipient);
    if (exactLabels) {
      arguments.add("--exact-labels");
    }
    if (resume) {
      arguments.add("--resume");
    }
  }
}
