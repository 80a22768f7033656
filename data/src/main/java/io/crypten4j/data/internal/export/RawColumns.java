package io.crypten4j.data.internal.export;

import io.crypten4j.data.internal.export.ModelColumns.Input;
import io.crypten4j.data.internal.prepare.EncodedTable;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One owner's inputs to a revealed model, which takes them as they stand in the table. */
public final class RawColumns {
  /** All that the model's recipient learns of an owner's columns. */
  public record Disclosed(List<RawInput> inputs, @Nullable Scale label) {}

  private final TablePreprocessing fitted;
  private final List<Input> names = new ArrayList<>();
  private final List<RawInput> inputs = new ArrayList<>();

  public RawColumns(EncodedTable encoded) {
    fitted = encoded.preprocessing();
    Map<String, List<Feature>> features =
        fitted.fittedColumns().stream().collect(Collectors.groupingBy(Feature::column));
    for (String column : encoded.rawColumns()) {
      if (features.containsKey(column)) {
        features.get(column).forEach(this::add);
      } else {
        names.add(new Input(column, null));
        inputs.add(RawInput.UNUSED);
      }
    }
  }

  private void add(Feature feature) {
    Scale scale = feature.scale();
    if (scale != null) {
      List<Coding> codings = new ArrayList<>();
      if (scale.isUsable()) {
        codings.add(Coding.standardised(null, scale));
      }
      for (Feature.Derived further : feature.derived()) {
        codings.add(
            further.compression() == null
                ? Coding.indicator(further.scale().mean(), 1 / further.scale().deviation())
                : Coding.standardised(further.compression(), further.scale()));
      }
      names.add(new Input(feature.column(), null));
      add(feature.reading().placeholders(), codings);
    }
    for (Feature.Category category : feature.categories()) {
      names.add(new Input(feature.column(), category.value()));
      Scale centred = new Scale(category.share(), 1 / Feature.CATEGORY_FACTOR);
      add(List.of(), List.of(Coding.standardised(null, centred)));
    }
  }

  private void add(List<Double> placeholders, List<Coding> codings) {
    inputs.add(
        new RawInput(placeholders, codings.stream().map(c -> c.times(fitted.damping())).toList()));
  }

  public Disclosed disclosed() {
    return new Disclosed(List.copyOf(inputs), fitted.hasLabel() ? fitted.label().scale() : null);
  }

  public ModelColumns names() {
    return ModelColumns.of(names, fitted.classes());
  }
}
