package io.crypten4j.data.internal.train;

import io.crypten4j.core.Cost;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.dataset.FittedDataset;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.export.RevealedModel;
import io.crypten4j.data.internal.learn.TabularLearner;
import io.crypten4j.data.internal.model.BoostedModel;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.JobEvents;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.score.HeldOutScore;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.Layer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One party's run of a training with any learner, from the tables to the saved results. */
public final class TrainingJob {
  /** What a party has at the end. */
  public record Trained(
      Layer model,
      JointPreprocessing preprocessing,
      SummaryRecord summary,
      Optional<Layer> revealedModel) {
    @Override
    public String toString() {
      return "Trained";
    }
  }

  private final Session mpc;
  private final TrainingPlan plan;
  private final PreprocessingRules rules;
  private final JobEvents listener;
  private final Dataset data;
  private final JointPreprocessing preprocessing;

  private TrainingJob(
      Session mpc, FittedDataset fitted, TrainingPlan plan, PreprocessingRules rules) {
    this.rules = rules;
    this.mpc = mpc;
    this.plan = plan;
    this.listener = plan.data().listener();
    this.data = fitted.rows();
    this.preprocessing = fitted.preprocessing();
  }

  /** Every party calls it. The function runs at the party that it is given. */
  public static Trained trainRevealingScore(
      Session mpc, Function<Party, CsvTable> tables, TrainingPlan plan) {
    Cost start = mpc.cost();
    // Drawn with or without a folder, since the parties have not yet compared their options.
    long run = mpc.publicSeed();
    Optional<TrainingFolder> out =
        plan.folder().map(path -> TrainingFolder.lock(mpc, path, run, plan.data().listener()));
    try {
      Agreement.requireSameOptions(mpc, plan.sharedOptions());
      if (plan.resumes() && out.isEmpty()) {
        throw new DataException("there is no folder to resume from; give one with withFolder");
      }
      Optional<Party> recipient = plan.modelRecipient().map(mpc::party);
      Function<Party, CsvTable> read =
          out.map(folder -> folder.protectingInputs(tables)).orElse(tables);
      OwnerTables sources = OwnerTables.gather(mpc, read, plan.data());
      Optional<SavedTraining> saved = out.map(folder -> new SavedTraining(folder, plan, sources));
      PreprocessingRules rules = saved.map(SavedTraining::rules).orElse(PreprocessingRules.CURRENT);
      TrainingPlan chosen = saved.map(SavedTraining::plan).orElse(plan);
      return new TrainingJob(mpc, sources.encode(chosen.data(), rules), chosen, rules)
          .run(recipient, out, saved, sources, start);
    } finally {
      out.ifPresent(TrainingFolder::unlock);
    }
  }

  /** The same learner and held-out rows on one table, in the clear. */
  public static HeldOutScore scoreAlone(CsvTable table, TrainingPlan plan) {
    DatasetOptions options = plan.data();
    CsvTable rows =
        options.id().identified(OwnerTables.checked(table, options), options.listener()::note);
    return OwnerAlone.score(rows, options, PreprocessingRules.CURRENT, plan.learner())
        .orElseThrow(
            () ->
                new DataException(
                    table.file()
                        + " needs the column "
                        + Text.quote(options.label())
                        + " and one to learn it from"));
  }

  private Trained run(
      Optional<Party> recipient,
      Optional<TrainingFolder> out,
      Optional<SavedTraining> saved,
      OwnerTables sources,
      Cost start) {
    OwnerAlone alone = new OwnerAlone(sources, rules, plan);
    HeldOutScore.requireEnoughMatches(data);
    TabularLearner.Trainer trainer = plan.learner().learner(rules).newTrainer(data);
    boolean trained = fit(trainer, saved) < trainer.epochs();
    Layer model = trainer.model();
    HeldOutScore score = HeldOutScore.reveal(model, data, preprocessing);
    Optional<Results> drafts = out.map(TrainingFolder::results);
    try {
      saved.ifPresent(files -> files.saveModel(model, preprocessing, drafts.orElseThrow()));
      JointPreprocessing.Revealed revealed =
          recipient
              .map(party -> revealModel(model, party))
              .orElse(new JointPreprocessing.Revealed(Optional.empty(), Map.of()));
      Cost cost = mpc.cost().since(start);
      SummaryRecord summary =
          SummaryRecord.of(data.split().rows(), trainer.epochs(), score, alone.figures(), cost);
      out.ifPresent(
          folder ->
              folder.finish(
                  drafts.orElseThrow(),
                  trained,
                  results -> write(folder.path(), results, revealed, summary)));
      out.ifPresent(folder -> alone.keepOwnersSummary(summary, ModelFiles.summary(folder.path())));
      return new Trained(model, preprocessing, summary, revealed.model().map(RevealedModel::layer));
    } finally {
      drafts.ifPresent(Results::close);
    }
  }

  /** Gives the number of epochs that were restored. */
  private int fit(TabularLearner.Trainer trainer, Optional<SavedTraining> saved) {
    int start = saved.map(files -> files.restore(trainer)).orElse(0);
    if (plan.resumes()) {
      listener.announce(
          start == 0
              ? "there is no checkpoint that all parties hold, so the training starts afresh"
              : "resuming from the checkpoint after epoch " + start + " of " + trainer.epochs());
    }
    trainer.fit(
        start,
        done -> {
          mpc.sync();
          if (done > start && trainer.isCheckpoint(done)) {
            saved.ifPresent(files -> files.checkpoint(trainer, done));
          }
          listener.epochsDone(done, trainer.epochs());
        });
    return start;
  }

  private JointPreprocessing.Revealed revealModel(Layer model, Party recipient) {
    listener.announce(
        "revealing the model to "
            + recipient.name()
            + "; this also discloses to it "
            + preprocessing.disclosure());
    return model instanceof BoostedModel boosted
        ? preprocessing.reveal(recipient, boosted.linear(), Optional.of(boosted.trees()))
        : preprocessing.reveal(recipient, model, Optional.empty());
  }

  /** The summary comes last, and so marks a finished run. */
  private void write(
      Path folder, Results results, JointPreprocessing.Revealed revealed, SummaryRecord summary) {
    revealed
        .columns()
        .forEach((name, columns) -> columns.write(results.draft(ModelFiles.columns(folder, name))));
    revealed
        .model()
        .ifPresent(model -> model.writeOnnx(ModelFiles.onnx(folder), results, listener::note));
    summary.write(results.draft(ModelFiles.summary(folder)));
  }
}
