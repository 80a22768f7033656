package io.crypten4j.data.internal.pool;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.column.ColumnKind;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.parties.SecureSum;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.BooleanWords;
import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns that all owners of a pool have.
 *
 * @param inputs the keys of all but the id, the label and the ignored ones, in the first owner's
 *     order
 * @param numeric the keys of those that hold numbers, the label and dates included
 * @param codes those whose categories are compared as codes, whether or not they are numbers too
 */
record PooledColumns(
    List<String> inputs, String label, Set<String> numeric, Set<String> dates, Set<String> codes) {
  /** What an owner sees in a column. Each is revealed as one bit: whether any owner does. */
  private enum Trait {
    NUMBERS,
    TEXT,
    DATES,
    CODES,
    ONLY_CODES
  }

  /** Refuses, at all parties, a column that one lacks or that is of two kinds. */
  static PooledColumns agree(
      Session mpc, PartyLocal<CsvTable> tables, DatasetOptions options, PreprocessingRules rules) {
    List<String> inputs =
        Purpose.of(
                "the first owner's column names",
                () ->
                    AllToAll.revealTextFrom(
                        mpc.party(0),
                        () -> String.join("\n", keys(tables.of(mpc.party(0)), options))))
            .lines()
            .toList();
    for (Party party : mpc.parties().subList(1, mpc.parties().size())) {
      String difference =
          Purpose.of(
              "the first column name that differs, if any",
              () ->
                  AllToAll.revealTextFrom(
                      party,
                      () -> difference(inputs, party, keys(tables.of(party), options)).orElse("")));
      if (!difference.isEmpty()) {
        throw new DataException(
            "every owner holds the label "
                + Text.quote(options.label())
                + ", so all need the same columns, but "
                + difference
                + "; to join different columns of the same rows, keep the label in exactly one file");
      }
    }
    String label = Text.columnKey(options.label());
    List<String> all = Stream.concat(inputs.stream(), Stream.of(label)).toList();
    BiFunction<CsvTable, String, ColumnKind> kind =
        (table, key) ->
            (key.equals(label) ? PreprocessingRules.FIRST : rules)
                .kind(table, table.spelling(key), options.columns());
    Iterator<Boolean> seen =
        Purpose.of(
                "whether any owner reads a column as numbers, text, dates or codes, by a sum of masked parts",
                () ->
                    new SecureSum(mpc, SecureSum.PRIME)
                        .revealAny(
                            Trait.values().length * all.size(),
                            party -> traits(tables.of(party), all, kind)))
            .iterator();
    PooledColumns columns =
        new PooledColumns(inputs, label, new HashSet<>(), new HashSet<>(), new HashSet<>());
    for (String key : all) {
      Set<Trait> traits = EnumSet.allOf(Trait.class);
      traits.removeIf(trait -> !seen.next());
      if (key.equals(label) && traits.size() > 1 && isYesOrNo(mpc, tables, key)) {
        traits.remove(Trait.NUMBERS);
      }
      columns.add(key, traits);
    }
    return columns;
  }

  private void add(String key, Set<Trait> traits) {
    if (traits.contains(Trait.ONLY_CODES)) {
      codes.add(key);
      return;
    }
    if (traits.remove(Trait.CODES)) {
      codes.add(key);
    }
    if (traits.size() > 1) {
      throw new DataException(
          "the column "
              + Text.quote(key)
              + " is "
              + traits.stream()
                  .limit(2)
                  .map(trait -> trait.name().toLowerCase(Locale.ROOT))
                  .collect(Collectors.joining(" at one owner and "))
              + " at another; write it alike in all files");
    }
    if (traits.contains(Trait.DATES)) {
      dates.add(key);
    }
    if (traits.contains(Trait.NUMBERS) || traits.contains(Trait.DATES)) {
      numeric.add(key);
    }
  }

  /** Whether it gives categories, beside any number. */
  boolean hasCategories(String key) {
    return !numeric.contains(key) || codes.contains(key);
  }

  private static List<String> keys(CsvTable table, DatasetOptions options) {
    return table.columns().stream().filter(options::isInput).map(Text::columnKey).toList();
  }

  private static Optional<String> difference(List<String> first, Party party, List<String> own) {
    String firstName = party.session().party(0).name();
    return lack(party.name(), own, firstName, first)
        .or(() -> lack(firstName, first, party.name(), own));
  }

  private static Optional<String> lack(
      String owner, List<String> held, String other, List<String> wanted) {
    Set<String> present = new HashSet<>(held);
    return wanted.stream()
        .filter(key -> !present.contains(key))
        .findFirst()
        .map(key -> owner + " lacks the column " + Text.quote(key) + " that " + other + " has");
  }

  /** Whether every owner's label is, as with 1 and 0 at one and words at another. */
  private static boolean isYesOrNo(Session mpc, PartyLocal<CsvTable> tables, String key) {
    Predicate<CsvTable> other =
        table ->
            Label.names(table, table.spelling(key)).stream()
                .anyMatch(name -> BooleanWords.ofWordOrMark(Text.category(name)).isEmpty());
    return !Purpose.of(
            "whether any owner has a label other than yes and no, by a sum of masked parts",
            () ->
                new SecureSum(mpc, SecureSum.PRIME)
                    .revealAny(1, party -> List.of(other.test(tables.of(party)))))
        .get(0);
  }

  /** By column and trait. An owner whose column is empty has no say in its kind. */
  private static List<Boolean> traits(
      CsvTable table, List<String> keys, BiFunction<CsvTable, String, ColumnKind> kind) {
    List<Boolean> traits = new ArrayList<>();
    for (String key : keys) {
      boolean filled = !table.text(key).stream().allMatch(Text::isMissingNumber);
      Set<Trait> own =
          switch (kind.apply(table, key)) {
            case NUMBERS -> Set.of(Trait.NUMBERS);
            case TEXT -> Set.of(Trait.TEXT);
            case DATES -> Set.of(Trait.DATES);
            case CODES -> Set.of(Trait.ONLY_CODES);
            case NUMBERS_OR_CODES -> Set.of(Trait.NUMBERS, Trait.CODES);
          };
      Arrays.stream(Trait.values()).forEach(trait -> traits.add(filled && own.contains(trait)));
    }
    return traits;
  }
}
