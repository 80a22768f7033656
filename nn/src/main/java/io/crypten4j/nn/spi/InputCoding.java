package io.crypten4j.nn.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Texts;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Branches;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.cells.CellWords;
import io.crypten4j.nn.onnx.internal.ml.cells.TextWords;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an input's owner turns it into what is shared. All parties know the coding, and it is all
 * that encoding needs. A coded real has a new last dimension of integers: its order word, and for
 * some codings two more with its value.
 */
public enum InputCoding {
  /** Numbers as they are. */
  NUMBERS(null, false),
  /**
   * For each text, the first 61 bits of the SHA-256 of its UTF-8. Any other word is an unknown
   * text.
   */
  TEXTS(null, false),
  /** Twice the bits of a float's size, with its sign, or 1 for NaN. Any odd word counts as NaN. */
  FLOAT_ORDER(CellDomain.FLOAT, false),
  /**
   * Then {@code c = round(x * 2^16)} and {@code round((x - c / 2^16) * 2^40)}, or zeros for NaN.
   */
  FLOAT_ORDER_AND_VALUE(CellDomain.FLOAT, true),
  /**
   * The same for a double. In place of the bits of its size stand those less the bits of 2^-127,
   * plus 1, and held from 1 to 255 * 2^52; or 0 for zero, and 255 * 2^52 + 1 for infinity.
   */
  DOUBLE_ORDER(CellDomain.DOUBLE, false),
  /** Then the same two words of its value. */
  DOUBLE_ORDER_AND_VALUE(CellDomain.DOUBLE, true);

  private final @Nullable CellDomain domain;
  private final boolean withValues;

  InputCoding(@Nullable CellDomain domain, boolean withValues) {
    this.domain = domain;
    this.withValues = withValues;
  }

  /** Whether reals are shared as integers. */
  public boolean isOrdered() {
    return domain != null;
  }

  /** The shape of what is shared for an input of this shape. */
  public Shape shape(Shape input) {
    return domain == null ? input : Shapes.appended(input, CellWords.perCell(withValues));
  }

  /**
   * What is shared for some values. Texts are given as their {@link #hashes}.
   *
   * @throws IllegalArgumentException for a value that is needed, and is not smaller than 2^37
   */
  public PlainTensor encode(PlainTensor values) {
    return domain == null ? values : CellWords.encode(values, domain, withValues);
  }

  /** The words of {@link #TEXTS}. */
  public static PlainTensor hashes(Texts texts) {
    return TextWords.hashes(texts);
  }

  /**
   * Holds a client's shared words to those of reals from {@code low} to {@code high}, or of NaN,
   * whatever they are. The bounds may be infinite, and mean nothing to texts.
   */
  public Tensor clamp(Tensor words, double low, double high) {
    if (domain == null) {
      return this == TEXTS
          ? words.clampUntrusted(0, (double) TextWords.HASHES)
          : words.clampUntrusted(low, high);
    }
    Tensor order = words.narrow(-1, 0, 1);
    Tensor missing = Tensor.of(Branches.odd(Value.of(order)));
    List<Tensor> parts =
        new ArrayList<>(
            List.of(
                order.clampUntrusted(-outwards(-domain.word(low)), outwards(domain.word(high)))));
    if (withValues) {
      parts.addAll(CellWords.clampedValues(words, domain, low, high));
    }
    Tensor ofNaN = Tensor.of(encode(PlainTensor.scalar(Double.NaN)));
    return Tensor.where(missing, ofNaN, Tensor.cat(-1, parts));
  }

  /** A double that is not below the word, and is even too. */
  private static double outwards(long word) {
    return (long) (double) word >= word ? (double) word : Math.nextUp((double) word);
  }
}
