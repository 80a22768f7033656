package io.crypten4j.data.internal.cuts;

import io.crypten4j.autograd.Tensor;
import java.util.function.Function;

/**
 * Cuts that are found together, such as those of one owner's inputs.
 *
 * @param inputs the number of each cut's input, as a real
 * @param below for some rows, a boolean by row and cut: whether the input is below the threshold
 * @param comparedInSecret false if those are one party's own input, which costs far less
 */
public record CutGroup(
    Tensor inputs, Tensor thresholds, Function<int[], Tensor> below, boolean comparedInSecret) {
  int size() {
    return inputs.size(0);
  }
}
