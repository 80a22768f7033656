package io.crypten4j.nn.spi;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.onnx.internal.ml.cells.TextWords;

/** How an output's recipient reads what is revealed to it. */
public enum OutputCoding {
  /** Numbers as they are. */
  NUMBERS,
  /**
   * Integers with one more dimension: each text's UTF-8 in little-endian words, filled up with
   * zeros.
   */
  TEXTS,
  /**
   * A boolean for each row, which is true if the model rejects it. All other outputs are then
   * zeros. The file has no such output.
   */
  REJECTIONS;

  /** Why a row is rejected. */
  public static final String CAUSE =
      "a category that the model does not know, or a missing value that it does not fill in";

  /** Reads an output of {@link #TEXTS}. */
  public static Texts texts(PlainTensor output) {
    return TextWords.read(output);
  }

  /**
   * Reads an output of {@link #REJECTIONS}.
   *
   * @throws IllegalArgumentException naming the first row that is rejected
   */
  public static void requireNoneRejected(PlainTensor output) {
    boolean[] rejected = output.toBooleans();
    for (int row = 0; row < rejected.length; row++) {
      if (rejected[row]) {
        throw new IllegalArgumentException("the row at index " + row + " has " + CAUSE);
      }
    }
  }
}
