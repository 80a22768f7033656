package io.crypten4j.data.internal.train;

import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.learn.LearnerChoice;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** All choices of one party's training: the data, the learner, and what is saved and disclosed. */
public record TrainingPlan(
    DatasetOptions data,
    LearnerChoice learner,
    Optional<Path> folder,
    boolean resumes,
    Optional<String> modelRecipient) {
  /** The learner decides whether the inputs are damped. */
  public TrainingPlan {
    data = data.withDamping(learner.needsDamping());
  }

  /** For going on with a run that saved these notes. */
  TrainingPlan resuming(Map<String, String> saved) {
    return new TrainingPlan(data, learner.resuming(saved), folder, resumes, modelRecipient);
  }

  /** What the parties must agree on, by name. */
  Map<String, String> sharedOptions() {
    Map<String, String> shared = modelOptions();
    shared.putAll(data.id().shared());
    shared.put("folder", given(folder.isPresent()));
    shared.put("resume", given(resumes));
    shared.put("reveal-model-to", modelRecipient.orElse("not given"));
    return shared;
  }

  /** The choices that shape the model, by name. They are saved with it. */
  Map<String, String> modelOptions() {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("label", Text.columnKey(data.label()));
    options.putAll(learner.options());
    // Not Double.toString, whose digits differ between JDKs.
    options.put(
        "holdout",
        new BigDecimal(data.holdout(), new MathContext(15)).stripTrailingZeros().toPlainString());
    options.put("seed", String.valueOf(data.seed()));
    options.put("exact-labels", given(data.exactLabels()));
    options.put("reveal-matches", given(data.revealsMatches()));
    options.put("join", given(data.matching() == Matching.HIDDEN));
    options.put(
        "task",
        data.columns()
            .regression()
            .map(amounts -> amounts ? "regression" : "classification")
            .orElse(given(false)));
    return options;
  }

  private static String given(boolean flag) {
    return flag ? "given" : "not given";
  }
}
