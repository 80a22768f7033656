package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.LabelShape;
import io.crypten4j.data.internal.column.NameHints;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.parties.PrivateSetUnion;
import io.crypten4j.data.internal.prepare.ClassNames;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.LocalWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Agrees on the classes of a label that all owners hold. */
final class PooledLabel {
  private final Session mpc;
  private final PartyLocal<CsvTable> tables;
  private final PartyLocal<List<String>> names;
  private final String key;
  private final int rows;

  PooledLabel(Session mpc, PartyLocal<CsvTable> tables, String key, int rows) {
    this.mpc = mpc;
    this.tables = tables;
    this.key = key;
    this.rows = rows;
    names = PartyLocal.make(mpc, party -> Label.names(tables.of(party), column(party)));
  }

  /** Reveals the names of the classes, or only that there are none and this is regression. */
  List<String> revealClasses(boolean numeric, DatasetOptions options, PreprocessingRules rules) {
    Optional<Boolean> chosen = options.columns().regression();
    if (chosen.orElseGet(() -> numeric && !revealAreClasses(rules))) {
      if (!numeric) {
        throw new DataException("the column " + Text.quote(key) + ": " + Label.NOT_NUMBERS);
      }
      return List.of();
    }
    if (!numeric || chosen.isPresent()) {
      LocalWork.atEachOwner(mpc, this::requireFew);
    }
    boolean exact = options.hasExactLabels(rules);
    List<String> classes =
        ClassNames.distinct(
            Purpose.of(
                "the names of the classes, by a union of masked parts",
                () -> PrivateSetUnion.reveal(mpc, this::distinct)),
            exact);
    if (classes.size() < 2 || classes.size() > Label.mostClasses(rows)) {
      throw new DataException(
          "over all owners, " + Label.wrongCount(classes.size(), Label.mostClasses(rows)));
    }
    if (!exact) {
      LabelCodings.requireAlike(
          mpc, classes, numeric, party -> ClassNames.indices(classes, names.of(party)));
    }
    return classes;
  }

  /** The classes as this owner spells them, where it holds them. */
  List<String> spelledBy(Party party, List<String> classes) {
    List<String> spelled = new ArrayList<>(classes);
    List<String> own = distinct(party);
    int[] indices = ClassNames.indices(classes, own);
    for (int i = own.size() - 1; i >= 0; i--) {
      spelled.set(indices[i], own.get(i));
    }
    return spelled;
  }

  private List<String> distinct(Party party) {
    return names.of(party).stream().distinct().toList();
  }

  /** Refuses free text, or amounts, before any of it is disclosed. */
  private void requireFew(Party party) {
    CsvTable table = tables.of(party);
    long classes = distinct(party).stream().map(Text::category).distinct().count();
    int most = Math.max(Label.FEW_NUMBERS, Label.mostClasses(table.rows()));
    if (classes > most) {
      throw new DataException(table.about(column(party), Label.wrongCount(classes, most)));
    }
  }

  /** {@link Label}'s rule on shares, since numbers that are no classes are private values. */
  private boolean revealAreClasses(PreprocessingRules rules) {
    Tensor someTags = TextHashes.fromEach(mpc, Label.FEW_NUMBERS + 1, this::distinct);
    Tensor seen = Integers.count(TextHashes.isFirst(someTags), 0);
    // The classes will show this bit anyway, and it saves the rest.
    if (Purpose.of("whether the label has at most two values", () -> seen.le(constant(2)).reveal())
        .toBooleans()[0]) {
      return true;
    }
    Tensor totals = Integers.fromEach(mpc, Shape.of(Label.MAX_CODES + 3), this::tally).sum(0);
    Tensor classes = mayBeClasses(seen.le(constant(Label.mostFewNumbers(rows))), totals);
    if (rules != PreprocessingRules.FIRST && !NameHints.saysClasses(key)) {
      // Two codings of the same classes must not pass for a count.
      Tensor codes =
          LabelCodings.mayDiffer(
              mpc, seen, party -> Label.numbers(tables.of(party), column(party)));
      if (!NameHints.saysAmount(key)) {
        Tensor shaped = LabelShape.looksLikeCodes(totals.narrow(0, 0, Label.MAX_CODES + 1));
        codes =
            codes.logicalOr(
                shaped.logicalAnd(totals.select(0, Label.MAX_CODES + 1).lt(constant(1))));
      }
      classes = classes.logicalAnd(codes);
    }
    return Purpose.of("whether the label is classes", classes::reveal).toBooleans()[0];
  }

  /** {@link Label#areClasses}, from all owners' {@link #tally}. */
  private Tensor mayBeClasses(Tensor few, Tensor totals) {
    int codes = Label.MAX_CODES + 1;
    Tensor counts = totals.narrow(0, 0, codes);
    Tensor used = Integers.isPositive(counts);
    Tensor distinct = Integers.count(used, 0);
    Tensor fits =
        Integers.vector(codes, code -> code)
            .le(distinct)
            .logicalAnd(counts.ge(constant(Label.LEAST_OF_A_CODE)))
            .logicalAnd(counts.add(1).mul(distinct).mul(Label.RAREST_CODE).gt(constant(rows)));
    Tensor commonCodes =
        fits.logicalOr(used.logicalNot())
            .all()
            .logicalAnd(totals.select(0, codes).lt(constant(1)))
            .logicalAnd(distinct.gt(constant(Label.FEW_NUMBERS)))
            .logicalAnd(distinct.le(constant(Label.MAX_CODES)));
    return few.logicalOr(commonCodes).logicalAnd(totals.select(0, codes + 1).lt(constant(1)));
  }

  /** The count of each code and of all else, and last whether this owner sees amounts. */
  private long[] tally(Party party) {
    double[] values = Label.numbers(tables.of(party), column(party));
    int others = Label.MAX_CODES + 1;
    long[] tally = new long[others + 2];
    for (double value : values) {
      tally[Label.isCode(value, Label.MAX_CODES) ? (int) value : others]++;
    }
    int few = Math.min(Label.FEW_NUMBERS, Math.max(2, values.length / 2));
    tally[others + 1] = tally[others] > 0 && distinct(party).size() > few ? 1 : 0;
    return tally;
  }

  private String column(Party party) {
    return tables.of(party).spelling(key);
  }
}
