package io.crypten4j.data.internal.train;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.learn.LearnerChoice;
import io.crypten4j.data.internal.learn.TabularLearner;
import io.crypten4j.data.internal.model.SavedState;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One party's checkpoints and final shares of a training, and the rules for going on from them. */
final class SavedTraining {
  private static final String RULES_KEY = "preprocessing-rules";

  /** What release 0.1.0 did without saving it. */
  private static final Map<String, String> FORMERLY =
      Map.of(LearnerChoice.KEY, LearnerChoice.MLP, "join", "not given", "task", "not given");

  private final Session mpc;
  private final ModelFolder folder;
  private final TrainingFolder out;
  private final TableDigests tables;

  /** The choice is no part of the job, since it matters only where it changes the rows. */
  private final String otherIds;

  private final TrainingPlan asked;
  private final TrainingPlan plan;
  private final boolean pooled;

  private final Map<String, String> notes;
  private final PreprocessingRules rules;

  /** Null until a fresh run has accepted its tables. */
  private @Nullable Checkpoints checkpoints;

  SavedTraining(TrainingFolder out, TrainingPlan plan, OwnerTables sources) {
    IdColumns id = plan.data().id();
    this.mpc = sources.mpc();
    this.out = out;
    this.folder = new ModelFolder(out.path());
    tables = new TableDigests(mpc, sources.tables(), id, plan.data().columns());
    otherIds =
        id.exact()
            ? " (without --exact-ids, other rows may have matched)"
            : " (a run of release 0.1.0 or with --exact-ids may have matched other rows, and then needs --exact-ids)";
    asked = plan;
    pooled = sources.arePooled();
    Optional<Checkpoints> resumed = plan.resumes() ? resume() : Optional.empty();
    checkpoints = resumed.orElse(null);
    rules =
        resumed
            .flatMap(Checkpoints::newest)
            .map(saved -> Integer.parseInt(saved.notes().getOrDefault(RULES_KEY, "1")))
            .map(PreprocessingRules::numbered)
            .orElse(PreprocessingRules.CURRENT);
    this.plan =
        resumed
            .flatMap(Checkpoints::newest)
            .map(saved -> plan.resuming(saved.notes()))
            .orElse(plan);
    notes = job(this.plan);
    notes.put(RULES_KEY, Integer.toString(rules.number()));
    notes.putAll(tables.newNotes());
  }

  /** What must not change between a run and its resumption, beside the tables. */
  private Map<String, String> job(TrainingPlan chosen) {
    Map<String, String> job = chosen.modelOptions();
    job.put(
        "order of the parties",
        mpc.parties().stream().map(Party::name).collect(Collectors.joining(",")));
    job.put(ModelFolder.LAYOUT_KEY, pooled ? ModelFolder.POOLED : "joined columns");
    return job;
  }

  /** With the learner of the run that is resumed. */
  TrainingPlan plan() {
    return plan;
  }

  /** Those that the restored weights were trained under. */
  PreprocessingRules rules() {
    return rules;
  }

  /** The number of epochs that the restored model has done. */
  int restore(TabularLearner.Trainer trainer) {
    long position = checkpoints().newest().map(Checkpoints.Info::position).orElse(0L);
    if (position < 0 || position > Integer.MAX_VALUE) {
      throw SavedState.damaged("position");
    }
    return trainer.restore(checkpoints());
  }

  void checkpoint(TabularLearner.Trainer trainer, int epochsDone) {
    trainer.save(checkpoints(), epochsDone, notes);
  }

  void saveModel(Layer model, JointPreprocessing fit, Results results) {
    folder.save(mpc, model, fit, notes, results);
  }

  private Checkpoints checkpoints() {
    if (checkpoints == null) {
      checkpoints = out.startAfresh();
    }
    return checkpoints;
  }

  /** The folder may hold two runs: one in place, and a later one that has not finished. */
  private Optional<Checkpoints> resume() {
    Optional<Checkpoints> later = out.openLaterRun();
    Optional<String> notLater = later.flatMap(this::difference);
    if (later.flatMap(Checkpoints::newest).isPresent() && notLater.isEmpty()) {
      return later;
    }
    Checkpoints inPlace = out.openRunInPlace();
    Optional<String> notInPlace = difference(inPlace).or(this::differenceFromModel);
    if (notInPlace.isEmpty()) {
      return Optional.of(inPlace);
    }
    if (later.isPresent() && notLater.isEmpty()) {
      // It ended before its first checkpoint.
      return Optional.empty();
    }
    throw new DataException(
        "cannot resume: "
            + notLater.orElse(notInPlace.orElseThrow())
            + "; give what that run had, or start afresh without resuming");
  }

  private Optional<String> difference(Checkpoints run) {
    return run.newest().flatMap(saved -> difference(Optional.of(saved.notes()), true));
  }

  private Optional<String> differenceFromModel() {
    Optional<SaveInfo> model = ModelFiles.saved(folder.path(), mpc.self().name());
    boolean oneSave =
        Set.copyOf(
                    Purpose.of(
                        "which saved model each party holds",
                        () -> AllToAll.revealText(mpc, model.map(SaveInfo::id).orElse(""))))
                .size()
            == 1;
    return difference(model.map(SaveInfo::metadata), oneSave);
  }

  /**
   * The first that any party finds, and so the same at all.
   *
   * @param oneSave whether all parties' notes are of one save, without which no table's key is
   *     known
   */
  private Optional<String> difference(Optional<Map<String, String>> saved, boolean oneSave) {
    Optional<String> table =
        saved
            .filter(unused -> oneSave)
            .flatMap(tables::changed)
            .map(
                name ->
                    "the table of "
                        + name
                        + " or its id column is not that of the saved run, or --ignore or --categorical differ"
                        + otherIds);
    String own = saved.flatMap(this::otherOption).or(() -> table).orElse("");
    return Purpose.of(
            "whether a table or an option differs from the saved run",
            () -> AllToAll.revealText(mpc, own))
        .stream()
        .filter(text -> !text.isEmpty())
        .findFirst();
  }

  /** In words that all parties may read. */
  private Optional<String> otherOption(Map<String, String> saved) {
    if (!saved.getOrDefault(RULES_KEY, "1").matches("[0-9]{1,9}")
        || !LearnerChoice.canResume(saved)) {
      return Optional.of("the notes of the saved run are damaged");
    }
    for (Map.Entry<String, String> now : job(asked.resuming(saved)).entrySet()) {
      // Any other option that the saved run's release lacked changes nothing under its rules.
      String before =
          saved.getOrDefault(now.getKey(), FORMERLY.getOrDefault(now.getKey(), now.getValue()));
      if (!before.equals(now.getValue())) {
        return Optional.of(
            "%s is %s, but was %s in the saved run"
                .formatted(now.getKey(), Text.quote(now.getValue()), Text.quote(before)));
      }
    }
    return Optional.empty();
  }
}
