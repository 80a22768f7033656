package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.model.SavedState;
import io.crypten4j.data.internal.pool.PooledSchema.Column;
import io.crypten4j.data.internal.pool.PooledSchema.Values;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.SecretRows;
import io.crypten4j.data.internal.prepare.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The secret part of a pool's preprocessing. An input of the model is {@code (raw - offset) *
 * gain}, where a raw input is a standardised number, its compressed form, or 1 for a category or a
 * missing cell.
 */
public final class PooledEncoding {
  /** The names of its tensors in a saved model begin with this. */
  public static final String PREFIX = "pool.";

  /** Present if there are columns of numbers. */
  static final String SCALES = PREFIX + "scales";

  /** Present beside the scales, but for the first rules. */
  static final String DERIVED = PREFIX + "derived";

  static final String UNITS = PREFIX + "units";

  /** Followed by the number of the text column. */
  static final String CATEGORIES = PREFIX + "categories.";

  static final String OFFSETS = PREFIX + "offsets";
  static final String GAINS = PREFIX + "gains";

  /** Present for regression. */
  public static final String LABEL = PREFIX + "label";

  private final PooledSchema schema;
  private final Map<String, Tensor> state;
  private @Nullable Standardiser standardiser;

  /** The schema is any owner's. It keeps the map, to which a fit adds as it goes. */
  public PooledEncoding(PooledSchema schema, Map<String, Tensor> state) {
    this.schema = schema;
    this.state = state;
  }

  /** From the tensors of a saved model, which must fit the schema. */
  public static PooledEncoding load(PooledSchema schema, Map<String, Tensor> state) {
    SavedState saved = new SavedState(state);
    saved.get(OFFSETS, schema.width());
    saved.get(GAINS, schema.width());
    int numbers = schema.used(true).size();
    if (numbers > 0 || state.containsKey(SCALES)) {
      saved.secretIntegers(SCALES, SecretScales.ROWS, numbers);
      saved.secretIntegers(UNITS, SavedState.ANY, SavedState.ANY, numbers);
    }
    if (state.containsKey(DERIVED)
        || schema.used(true).stream().anyMatch(column -> column.inputs() > 1)) {
      saved.get(DERIVED, DerivedInputs.ROWS, numbers);
    }
    for (int i = 0; i < schema.used(false).size(); i++) {
      saved.secretIntegers(CATEGORIES + i, schema.used(false).get(i).inputs());
    }
    if (schema.classes().isEmpty() || state.containsKey(LABEL)) {
      saved.secretIntegers(LABEL, SecretScales.ROWS, 1);
    }
    return new PooledEncoding(schema, state);
  }

  Map<String, Tensor> state() {
    return Collections.unmodifiableMap(state);
  }

  Tensor get(String name) {
    return Objects.requireNonNull(state.get(name));
  }

  Optional<SecretScales> scales(String name) {
    return Optional.ofNullable(state.get(name)).map(SecretScales::of);
  }

  Optional<DerivedInputs> derived() {
    return Optional.ofNullable(state.get(DERIVED)).map(DerivedInputs::new);
  }

  SecretCategories categories(int textColumn) {
    return new SecretCategories(get(CATEGORIES + textColumn));
  }

  /**
   * The inputs for new rows. It reveals their number, and whether their units clash with the
   * training's. The supplier runs at the owner only.
   */
  public SecretRows encode(Party owner, Supplier<Values> values) {
    int rows =
        Announced.count(
            owner,
            Purpose.of(
                "the number of rows to score",
                () -> AllToAll.revealTextFrom(owner, () -> "" + values.get().rows())));
    List<String> numeric = schema.used(true).stream().map(Column::column).toList();
    if (!numeric.isEmpty()) {
      Tensor units = Units.secret(owner, numeric.size(), () -> values.get().units());
      Units.requireSame(Tensor.cat(1, get(UNITS), units), numeric);
    }
    SecretRows raw = raw(owner, rows, values);
    return new SecretRows(raw.inputs().sub(get(OFFSETS)).mul(get(GAINS)), raw.repaired());
  }

  SecretRows raw(Party owner, int rows, Supplier<Values> values) {
    List<SecretRows> parts = new ArrayList<>();
    if (state.containsKey(SCALES)) {
      if (standardiser == null) {
        standardiser = new Standardiser(scales(SCALES).orElseThrow(), Feature.MAX_DEVIATIONS);
      }
      Supplier<List<double[]>> numbers = () -> values.get().numbers();
      SecretRows standardised = standardiser.encode(owner, rows, numbers);
      List<Tensor> forms = new ArrayList<>(List.of(standardised.inputs()));
      derived().ifPresent(further -> forms.add(further.encode(owner, rows, numbers)));
      parts.add(new SecretRows(Tensor.cat(1, forms), standardised.repaired()));
    }
    for (int i = 0; i < schema.used(false).size(); i++) {
      int column = i;
      parts.add(categories(i).encode(owner, rows, () -> values.get().categories().get(column)));
    }
    SecretRows all = SecretRows.beside(parts);
    return new SecretRows(inColumnOrder(all.inputs()), all.repaired());
  }

  /**
   * Reorders a last dimension that has all numbers, then each further form, then all categories.
   */
  Tensor inColumnOrder(Tensor numbersFirst) {
    LongStream.Builder order = LongStream.builder();
    List<Column> numeric = schema.used(true);
    int number = 0;
    int category = numeric.stream().mapToInt(Column::inputs).sum();
    for (Column column : schema.columns()) {
      for (int i = 0; i < column.inputs(); i++) {
        order.add(column.numeric() ? number + (long) i * numeric.size() : category++);
      }
      number += column.numeric() && column.inputs() > 0 ? 1 : 0;
    }
    return numbersFirst.indexSelect(-1, Tensor.ofLongs(order.build().toArray()));
  }
}
