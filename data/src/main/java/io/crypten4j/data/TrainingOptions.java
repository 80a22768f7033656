package io.crypten4j.data;

import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.learn.LearnerChoice;
import io.crypten4j.data.internal.prepare.ColumnChoices;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.JobEvents;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.internal.train.TrainingPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The immutable choices of a {@link JointTraining}. All but the names of an owner's columns, the
 * listener and the folder's path must be equal at all parties.
 */
public final class TrainingOptions {
  private static final int MAX_LAYERS = 8;
  private static final int MAX_UNITS = 4096;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_EPOCHS = 100_000;

  private final Choices choices;

  /** Changed only in a fresh copy, before any options hold that. */
  private static final class Choices {
    IdColumns id;
    final String label;
    boolean exactLabels;
    ColumnChoices columns = ColumnChoices.GUESSED;
    boolean revealMatches;
    boolean join;
    Optional<LearnerKind> learner = Optional.empty();
    Optional<List<Integer>> hidden = Optional.empty();
    OptionalInt depth = OptionalInt.empty();
    OptionalInt epochs = OptionalInt.empty();
    double holdout = 0.2;
    long seed;
    Optional<Path> folder = Optional.empty();
    boolean resume;
    Optional<String> recipient = Optional.empty();
    TrainingListener listener = new TrainingListener() {};

    Choices(IdColumns id, String label) {
      this.id = id;
      this.label = label;
    }

    Choices(Choices other) {
      this(other.id, other.label);
      exactLabels = other.exactLabels;
      columns = other.columns;
      revealMatches = other.revealMatches;
      join = other.join;
      learner = other.learner;
      hidden = other.hidden;
      depth = other.depth;
      epochs = other.epochs;
      holdout = other.holdout;
      seed = other.seed;
      folder = other.folder;
      resume = other.resume;
      recipient = other.recipient;
      listener = other.listener;
    }
  }

  private TrainingOptions(Choices choices) {
    this.choices = choices;
  }

  /** Boosted trees on a linear model, a fifth of the rows held out, and seed 0. */
  public static TrainingOptions of(String idColumn, String labelColumn) {
    return of(List.of(idColumn), labelColumn);
  }

  /** The same for a key of several columns, which all parties name in one order. */
  public static TrainingOptions of(List<String> idColumns, String labelColumn) {
    IdColumns id = new IdColumns(idColumns, false);
    if (id.contains("") || Text.columnKey(labelColumn).isEmpty() || id.contains(labelColumn)) {
      throw new IllegalArgumentException(
          "id is "
              + idColumns.stream().map(Text::quote).collect(Collectors.joining(", "))
              + " and label is "
              + Text.quote(labelColumn)
              + "; expected different column names");
    }
    return new TrainingOptions(new Choices(id, labelColumn));
  }

  /**
   * Sets whether ids are compared as they are written, so that {@code 007} is not {@code 7} and
   * {@code NULL} is an id.
   */
  public TrainingOptions withExactIds(boolean exact) {
    return with(next -> next.id = next.id.withExact(exact));
  }

  /**
   * Sets whether each spelling of the label is a class, so that {@code yes} is not {@code True},
   * and pooled owners may hold any classes, such as 0 and 1 at one and 1 and 2 at another.
   */
  public TrainingOptions withExactLabels(boolean exact) {
    return with(next -> next.exactLabels = exact);
  }

  /** Says whether the label is classes or an amount, which is otherwise guessed from its values. */
  public TrainingOptions withTask(TaskKind task) {
    ColumnChoices now = choices.columns;
    return with(
        new ColumnChoices(
            Optional.of(task == TaskKind.REGRESSION), now.ignored(), now.categorical()));
  }

  /** Leaves these columns out. Owners of different columns need name only their own. */
  public TrainingOptions withIgnored(List<String> columns) {
    ColumnChoices now = choices.columns;
    return with(new ColumnChoices(now.regression(), List.copyOf(columns), now.categorical()));
  }

  /** Takes the values of these columns for categories, even if they look like numbers or dates. */
  public TrainingOptions withCategorical(List<String> columns) {
    ColumnChoices now = choices.columns;
    return with(new ColumnChoices(now.regression(), now.ignored(), List.copyOf(columns)));
  }

  /** Sets the kind of model. By default it is trees. */
  public TrainingOptions withLearner(LearnerKind learner) {
    return with(next -> next.learner = Optional.of(learner));
  }

  /** Chooses a perceptron, and sets the sizes of its hidden layers. With none, it is linear. */
  public TrainingOptions withHidden(List<Integer> sizes) {
    if (sizes.size() > MAX_LAYERS
        || sizes.stream().anyMatch(size -> size < 1 || size > MAX_UNITS)) {
      throw new IllegalArgumentException(
          "hidden is "
              + sizes
              + "; expected up to "
              + MAX_LAYERS
              + " layers of 1 to "
              + MAX_UNITS
              + " units");
    }
    return with(next -> next.hidden = Optional.of(List.copyOf(sizes)));
  }

  /** Chooses trees, and sets their number of levels. */
  public TrainingOptions withDepth(int levels) {
    if (levels < 1 || levels > MAX_DEPTH) {
      throw new IllegalArgumentException("depth is " + levels + "; expected 1 to " + MAX_DEPTH);
    }
    return with(next -> next.depth = OptionalInt.of(levels));
  }

  /**
   * Sets the number of passes over the training rows: trees, Newton steps, or a perceptron's
   * epochs.
   */
  public TrainingOptions withEpochs(int count) {
    if (count < 1 || count > MAX_EPOCHS) {
      throw new IllegalArgumentException("epochs is " + count + "; expected 1 to " + MAX_EPOCHS);
    }
    return with(next -> next.epochs = OptionalInt.of(count));
  }

  /** Sets the share of the rows that the model is scored on and not trained on. */
  public TrainingOptions withHoldout(double share) {
    if (!(share > 0 && share <= 0.9)) {
      throw new IllegalArgumentException(
          "holdout is " + share + "; expected a share above 0 and at most 0.9");
    }
    return with(next -> next.holdout = share);
  }

  /**
   * Sets the seed of the public choices: held-out rows, batches and initial weights. Never masks.
   */
  public TrainingOptions withSeed(long value) {
    return with(next -> next.seed = value);
  }

  /**
   * Sets the folder for checkpoints, this party's shares of the model, its preprocessing and the
   * summary. An earlier run's files stay in place until this one finishes, and then move to {@code
   * earlier-N} within it. A folder that another run is using is refused.
   */
  public TrainingOptions withFolder(Path folder) {
    return with(next -> next.folder = Optional.of(folder));
  }

  /**
   * Sets whether to go on from the newest checkpoint in the {@linkplain #withFolder folder} that
   * all parties hold, if there is one. The tables and the options that shape the model must be
   * those of the saved run.
   */
  public TrainingOptions withResume(boolean resume) {
    return with(next -> next.resume = resume);
  }

  /**
   * Reveals the trained model to one party, and with it every owner's means, scales and shares of
   * categories; for pooled rows, only rounded means and scales. Trees also show their thresholds.
   * With a folder, that party writes {@code model.onnx}.
   */
  public TrainingOptions withRevealModelTo(String party) {
    return with(next -> next.recipient = Optional.of(party));
  }

  /**
   * Sets whether to train on the rows whose ids all owners hold, in any order. A {@link
   * PrivateJoin} then discloses those ids and the size of each table.
   */
  public TrainingOptions withRevealMatches(boolean reveal) {
    return with(next -> next.revealMatches = reveal);
  }

  /**
   * Sets whether to train on the rows whose ids all owners hold, without anyone learning which
   * those are. It discloses the size of each table.
   */
  public TrainingOptions withJoin(boolean join) {
    return with(next -> next.join = join);
  }

  /**
   * Sets who is told of this party's notes and of the progress. Without one, the notes are logged.
   */
  public TrainingOptions withListener(TrainingListener listener) {
    return with(next -> next.listener = listener);
  }

  private TrainingOptions with(ColumnChoices columns) {
    return with(next -> next.columns = columns);
  }

  /** Refuses choices that contradict each other. */
  private TrainingOptions with(Consumer<Choices> change) {
    Choices next = new Choices(choices);
    change.accept(next);
    TrainingOptions options = new TrainingOptions(next);
    options.plan();
    return options;
  }

  TrainingPlan plan() {
    TrainingListener listener = choices.listener;
    return new TrainingPlan(
        new DatasetOptions(
            choices.id,
            choices.label,
            choices.exactLabels,
            choices.columns,
            Matching.of(choices.revealMatches, choices.join),
            choices.holdout,
            choices.seed,
            new JobEvents(listener::note, listener::announce, listener::epochsDone)),
        new LearnerChoice(
            choices.learner.map(LearnerKind::toString),
            choices.hidden,
            choices.depth,
            choices.epochs,
            choices.seed),
        choices.folder,
        choices.resume,
        choices.recipient);
  }
}
