package io.crypten4j.data.internal.regress;

import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.prepare.ColumnChoices;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.JobEvents;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One party's choices for a regression.
 *
 * @param time present for Cox's model alone
 */
public record RegressionPlan(
    IdColumns id,
    String label,
    Model model,
    Optional<String> time,
    Matching matching,
    ColumnChoices columns,
    Consumer<String> notes) {
  public RegressionPlan {
    if (time.isPresent() != (model == Model.COX)) {
      throw new IllegalArgumentException(
          time.isPresent()
              ? "--time goes with --family cox alone"
              : "--family cox needs --time COLUMN, the time until the event or the censoring");
    }
    List<String> roles = Stream.concat(Stream.of(label), time.stream()).toList();
    if (roles.stream().map(Text::columnKey).distinct().count() < roles.size()
        || roles.stream().anyMatch(id::contains)) {
      throw new IllegalArgumentException("--id, --label and --time must name different columns");
    }
  }

  /** Whether a column is one of the id, the label or the time. */
  boolean reserves(String column) {
    return forMatching().reserves(column)
        || time.map(Text::columnKey).equals(Optional.of(Text.columnKey(column)));
  }

  /** Whether a column gives terms. */
  boolean isInput(String column) {
    return !reserves(column) && !columns.ignores(column);
  }

  /** The choices of a training that holds nothing out, and so matches the same rows. */
  DatasetOptions forMatching() {
    return new DatasetOptions(
        id, label, false, columns, matching, 0, 0, new JobEvents(notes, notes, (done, all) -> {}));
  }

  /** What the parties must agree on, by name. */
  Map<String, String> shared(String recipient) {
    Map<String, String> shared = new TreeMap<>(id.shared());
    shared.put("reveal-to", recipient);
    shared.put("label", Text.columnKey(label));
    shared.put("family", model.name().toLowerCase(Locale.ROOT));
    shared.put("time", time.map(Text::columnKey).orElse("not given"));
    shared.put("join", matching == Matching.HIDDEN ? "given" : "not given");
    shared.put("reveal-matches", matching == Matching.REVEALED ? "given" : "not given");
    return shared;
  }
}
