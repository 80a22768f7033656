package io.crypten4j.data.internal.train;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.learn.LearnerChoice;
import io.crypten4j.data.internal.learn.TabularLearner;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.EncodedTable;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.score.Figures;
import io.crypten4j.data.internal.score.HeldOutScore;
import java.nio.file.Path;
import java.util.Optional;

/** What the label's owner reaches by itself, in the clear. No other party learns of it. */
record OwnerAlone(OwnerTables sources, PreprocessingRules rules, TrainingPlan plan) {
  /** Empty if the table lacks the label, or a column to learn it from. */
  static Optional<HeldOutScore> score(
      CsvTable table, DatasetOptions options, PreprocessingRules rules, LearnerChoice learner) {
    EncodedTable encoded = EncodedTable.of(table, options, rules);
    PlainTensor targets = encoded.targets();
    if (targets == null || encoded.widths().inputs() == 0) {
      return Optional.empty();
    }
    Dataset data =
        Dataset.plain(Tensor.of(encoded.features()), Tensor.of(targets), Split.of(table, options));
    TabularLearner.Trainer trainer = learner.learner(rules).newTrainer(data);
    trainer.fit(0, done -> options.listener().epochsDone(done, trainer.epochs()));
    return Optional.of(HeldOutScore.of(trainer.model(), data, encoded.preprocessing().label()));
  }

  /** On the rows of the joint training. Empty at the other parties, and for pooled rows. */
  Optional<Figures> figures() {
    DatasetOptions quiet = plan.data().withoutListener();
    return sources
        .labelOwner()
        .filter(Party::isSelf)
        .flatMap(
            owner ->
                PartyLocal.makeAt(
                        owner,
                        () -> score(sources.tables().of(owner), quiet, rules, plan.learner()))
                    .of(owner))
        .map(HeldOutScore::model);
  }

  /** Parties that share a folder each put their summary there, so the owner writes again, last. */
  void keepOwnersSummary(SummaryRecord summary, Path file) {
    if (!sources.arePooled()) {
      Purpose.of(
          "that each party has written its results", () -> AllToAll.revealWho(sources.mpc(), true));
      if (summary.alone() != null) {
        summary.write(file);
      }
    }
  }
}
