package io.crypten4j.data.internal.prepare;

import io.crypten4j.data.internal.text.Text;
import java.util.List;
import java.util.Optional;

/**
 * What a user says of the columns, in place of the guesses.
 *
 * @param regression whether the label is an amount, if that is said
 * @param ignored columns that give no input
 * @param categorical columns whose values are categories, even if they look like numbers or dates
 */
public record ColumnChoices(
    Optional<Boolean> regression, List<String> ignored, List<String> categorical) {
  public static final ColumnChoices GUESSED =
      new ColumnChoices(Optional.empty(), List.of(), List.of());

  public boolean ignores(String column) {
    return names(ignored, column);
  }

  public boolean isCategorical(String column) {
    return names(categorical, column);
  }

  private static boolean names(List<String> columns, String column) {
    return columns.stream().map(Text::columnKey).anyMatch(Text.columnKey(column)::equals);
  }
}
