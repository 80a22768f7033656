package io.crypten4j.data.internal.prepare;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.read.Unit;
import io.crypten4j.data.internal.text.Text;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Keeps one owner's dollars from being added to another's euros, and 12.5% to a 13 for 13%. */
public final class Units {
  static final String CLASH =
      "has different currency or percent signs in two tables, or percentages in one and larger bare"
          + " numbers in another, as 12.5% and 13; use one unit in all files";

  /** What is compared, in the order in which {@link #revealClashes} takes it. */
  private static final List<ToLongFunction<Unit>> TRAITS =
      List.of(
          Units::code,
          unit -> ofBare(unit, unit.largest()),
          unit -> limit(unit, unit.largestFraction()),
          unit -> ofBare(unit, unit.median()),
          unit -> limit(unit, Math.nextDown(unit.medianOfFractions())));

  private Units() {}

  /**
   * Reveals one bit a column: whether two owners' units {@linkplain Unit#clashesWith clash}. Gives
   * their {@link #secret} units.
   */
  public static Tensor requireSame(
      Session mpc, List<String> columns, BiFunction<Party, String, Unit> unit) {
    PartyLocal<List<Unit>> units =
        PartyLocal.make(
            mpc, party -> columns.stream().map(name -> unit.apply(party, name)).toList());
    Tensor all =
        Tensor.cat(
            1,
            mpc.parties().stream().map(p -> secret(p, columns.size(), () -> units.of(p))).toList());
    requireSame(all, columns);
    return all;
  }

  /** One table's units, by trait, table and column. The supplier runs at the owner only. */
  public static Tensor secret(Party owner, int columns, Supplier<List<Unit>> units) {
    return Integers.from(
        owner,
        Shape.of(TRAITS.size(), 1, columns),
        () ->
            TRAITS.stream()
                .flatMapToLong(trait -> units.get().stream().mapToLong(trait))
                .toArray());
  }

  /** The same for the secret units of any tables. */
  public static void requireSame(Tensor units, List<String> columns) {
    boolean[] clashes = revealClashes(units.unbind(0));
    for (int i = 0; i < clashes.length; i++) {
      if (clashes[i]) {
        throw new DataException("the column " + Text.quote(columns.get(i)) + " " + CLASH);
      }
    }
  }

  private static boolean[] revealClashes(List<Tensor> traits) {
    Tensor codes = traits.get(0);
    Tensor signs = exceeds(codes, codes).logicalAnd(Integers.isPositive(codes).unsqueeze(1));
    Tensor largest = exceeds(traits.get(1), traits.get(2));
    Tensor median = exceeds(traits.get(3), traits.get(4));
    return Purpose.of(
            "whether the owners' units clash",
            () -> signs.logicalOr(largest).logicalOr(median).any(0, 1).reveal())
        .toBooleans();
  }

  /** For each pair of owners and each column. */
  private static Tensor exceeds(Tensor values, Tensor limits) {
    return values.unsqueeze(0).gt(limits.unsqueeze(1));
  }

  private static long ofBare(Unit unit, double size) {
    return unit.sign().isEmpty() ? ordinal(size) : 0;
  }

  private static long limit(Unit unit, double size) {
    return ordinal(unit.isPercent() ? size : Double.MAX_VALUE);
  }

  /** The top bits of positive doubles are in the order of their values. */
  private static long ordinal(double size) {
    return Double.doubleToLongBits(size) >> 36;
  }

  private static long code(Unit unit) {
    if (unit.sign().isEmpty()) {
      return 0;
    }
    return unit.isPercent() ? '%' : unit.sign().codePointAt(0);
  }
}
