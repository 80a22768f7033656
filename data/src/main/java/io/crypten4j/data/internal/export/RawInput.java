package io.crypten4j.data.internal.export;

import java.util.List;

/**
 * A column of a revealed model's input: a number, a date in days, or a 1 for a category.
 *
 * @param placeholders the values that count as missing, as NaN does
 * @param codings one for each input of the trained model that comes from it
 */
public record RawInput(List<Double> placeholders, List<Coding> codings) {
  public static final RawInput UNUSED = new RawInput(List.of(), List.of());

  @Override
  public String toString() {
    return "RawInput";
  }
}
