package io.crypten4j.core.internal.math;

import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import io.crypten4j.core.internal.protocol.Pieces;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** For each element, one secret bit for each even exponent from the lowest. At most one is set. */
record SecretExponents(Fixed like, int lowest, List<Bits> hot) {
  int highest() {
    return lowest + 2 * (hot.size() - 1);
  }

  IntStream all() {
    return IntStream.range(0, hot.size()).map(j -> lowest + 2 * j);
  }

  long[] table(IntToLongFunction raw) {
    return all().mapToLong(raw).toArray();
  }

  /** For each function, its raw value at the exponent, and zero where there is none. */
  List<Fixed> lookUp(List<IntToLongFunction> functions) {
    List<Pieces> tables = functions.stream().map(raw -> Pieces.offsets(table(raw))).toList();
    return like.machine().primitives().piecewise(hot, null, tables).stream()
        .map(words -> like.with(words, 0))
        .toList();
  }

  /** Where the exponent is one of these, if any can be. */
  Optional<Bits> among(IntPredicate chosen) {
    return all()
        .filter(chosen)
        .mapToObj(e -> hot.get((e - lowest) / 2))
        .reduce(like.machine().linear()::xor);
  }

  /**
   * One bit for each gap between ascending thresholds, and for the open ends that are asked for.
   */
  static List<Bits> between(Linear linear, List<Bits> below, boolean openBelow, boolean openAbove) {
    List<Bits> hot = new ArrayList<>();
    if (openBelow) {
      hot.add(below.get(0));
    }
    for (int j = 1; j < below.size(); j++) {
      hot.add(linear.xor(below.get(j), below.get(j - 1)));
    }
    if (openAbove) {
      hot.add(linear.not(below.get(below.size() - 1)));
    }
    return hot;
  }
}
