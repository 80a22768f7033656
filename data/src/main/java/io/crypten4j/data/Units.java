package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.text.Normalizer;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Keeps one owner's dollars from being added to another's euros. */
final class Units {
  private Units() {}

  /**
   * Reveals one bit a column: whether two owners write different signs. Bare numbers fit any sign.
   *
   * @param units gives a party's currency or percent sign in a column, or nothing
   */
  static void requireSame(
      Session mpc, List<String> columns, BiFunction<Party, String, String> units) {
    if (columns.isEmpty()) {
      return;
    }
    Function<Party, PlainTensor> own =
        party ->
            PlainTensor.ofLongs(
                columns.stream().mapToLong(column -> code(units.apply(party, column))).toArray());
    Tensor codes =
        Tensor.stack(
            0,
            mpc.parties().stream()
                .map(
                    party ->
                        Tensor.secret(
                            party, Shape.of(columns.size()), DType.INT, () -> own.apply(party)))
                .toList());
    Tensor zero = Tensor.ofLongs(0);
    Tensor lower = codes.unsqueeze(1);
    Tensor clashes = codes.unsqueeze(0).gt(lower).logicalAnd(lower.gt(zero));
    boolean[] mixed = clashes.to(DType.INT).sum(0).sum(0).gt(zero).reveal().toBooleans();
    for (int i = 0; i < mixed.length; i++) {
      if (mixed[i]) {
        throw new DataException(
            "the column "
                + Text.quote(columns.get(i))
                + " has different currency or percent signs at two owners; use one unit in all files");
      }
    }
  }

  private static long code(String unit) {
    return unit.isEmpty() ? 0 : Normalizer.normalize(unit, Normalizer.Form.NFKC).codePointAt(0);
  }
}
