package io.crypten4j.nn;

import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.Tensor;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Padding. The amounts are pairs of before and after, from the last dimension backwards. */
public final class Pad implements Layer {
  private final int[] amounts;
  private final @Nullable PadMode mode;
  private final double value;

  private Pad(int[] amounts, @Nullable PadMode mode, double value) {
    Require.that(
        amounts.length % 2 == 0,
        "Pad: the list of amounts",
        Arrays.toString(amounts),
        "pairs of before and after");
    this.amounts = amounts.clone();
    this.mode = mode;
    this.value = value;
  }

  /** Pads with zeros. */
  public static Pad zeros(int... amounts) {
    return new Pad(amounts, null, 0);
  }

  /** Pads with a public value. */
  public static Pad constant(int[] amounts, double value) {
    return new Pad(amounts, null, value);
  }

  /** Pads with the input's own values. */
  public static Pad of(PadMode mode, int... amounts) {
    return new Pad(amounts, mode, 0);
  }

  /** The amounts. */
  public int[] amounts() {
    return amounts.clone();
  }

  /** Where the values come from, or empty for a constant. */
  public Optional<PadMode> mode() {
    return Optional.ofNullable(mode);
  }

  /** The constant. */
  public double value() {
    return value;
  }

  @Override
  public Tensor forward(Tensor input) {
    if (mode != null) {
      return input.pad(amounts, mode);
    }
    return value == 0 ? input.pad(amounts) : input.pad(amounts, value);
  }
}
