package io.crypten4j.data;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.nio.file.Path;
import java.util.List;

/**
 * How one owner's columns become a model's inputs, and its label, if it has it, the target. It
 * holds means, category names and class names, and so is as private as the table.
 */
public final class Preprocessing {
  private final TablePreprocessing fitted;

  Preprocessing(TablePreprocessing fitted) {
    this.fitted = fitted;
  }

  /** Reads a file made by {@link #write}. Owners who pool their rows have none. */
  public static Preprocessing read(Path file) {
    return new Preprocessing(TablePreprocessing.read(file));
  }

  /** Writes it as JSON, replacing any earlier file in one step. */
  public void write(Path file) {
    fitted.write(file);
  }

  /** The number of inputs that this owner gives the model. */
  public int width() {
    return fitted.width();
  }

  /** The inputs for every row of a table with the fitted columns, in any order. */
  public PlainTensor features(Table table) {
    return fitted.features(table.csv());
  }

  /** The target for every row: a standardised number, or a 1 in the column of its class. */
  public PlainTensor targets(Table table) {
    return fitted.targets(table.csv());
  }

  /** The classes in the order of the model's outputs. Empty for regression and at other owners. */
  public List<String> classes() {
    return fitted.classes();
  }

  @Override
  public String toString() {
    return fitted.toString();
  }
}
