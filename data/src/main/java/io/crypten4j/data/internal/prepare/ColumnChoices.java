package io.crypten4j.data.internal.prepare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.data.spi.LocalWork;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a user says of the columns, in place of the guesses.
 *
 * @param regression whether the label is an amount, if that is said
 * @param ignored columns that give no input
 * @param categorical columns whose values are categories, even if they look like numbers or dates
 */
public record ColumnChoices(
    Optional<Boolean> regression, List<String> ignored, List<String> categorical) {
  public static final ColumnChoices GUESSED =
      new ColumnChoices(Optional.empty(), List.of(), List.of());

  private static final String FLAGS = " that --ignore or --categorical names";

  public boolean ignores(String column) {
    return names(ignored, column);
  }

  public boolean isCategorical(String column) {
    return names(categorical, column);
  }

  /**
   * Refuses a name that is no input. If all parties give the same names, some owner must have each;
   * otherwise each party must have those that it gives. It reveals whether any party gives a name,
   * whether all give the same, and then which of those nobody has.
   */
  public void requireKnown(Session mpc, PartyLocal<CsvTable> tables, Predicate<String> reserved) {
    List<String> given = Stream.concat(ignored.stream(), categorical.stream()).toList();
    LocalWork.run(mpc, () -> given.forEach(name -> requireInput(name, reserved)));
    if (!Purpose.of(
            "who names columns to ignore or to take as categories",
            () -> AllToAll.revealText(mpc, String.valueOf(!given.isEmpty())))
        .contains("true")) {
      return;
    }
    List<String> keys = given.stream().map(Text::columnKey).distinct().sorted().toList();
    long hash = ByteBuffer.wrap(Sha256.of(String.join("\n", keys).getBytes(UTF_8))).getLong() >>> 2;
    Tensor hashes = Integers.fromEach(mpc, Shape.of(1), party -> new long[] {hash});
    if (!Purpose.of(
            "whether all parties name the same such columns",
            () -> hashes.eq(hashes.select(0, 0)).all().reveal())
        .toBooleans()[0]) {
      LocalWork.atEachOwner(mpc, party -> given.forEach(name -> requireIn(tables.of(party), name)));
      return;
    }
    Tensor holders =
        Integers.fromEach(
                mpc,
                Shape.of(keys.size()),
                party ->
                    keys.stream().mapToLong(key -> tables.of(party).has(key) ? 1 : 0).toArray())
            .sum(0);
    boolean[] known =
        Purpose.of(
                "which of the named columns some owner has",
                () -> Integers.isPositive(holders).reveal())
            .toBooleans();
    for (int i = 0; i < known.length; i++) {
      if (!known[i]) {
        throw new DataException("no owner has the column " + Text.quote(keys.get(i)) + FLAGS);
      }
    }
  }

  private void requireInput(String name, Predicate<String> reserved) {
    if (reserved.test(name)) {
      throw new DataException(
          "the column " + Text.quote(name) + FLAGS + " is the id or the label; expected an input");
    }
    if (ignores(name) && isCategorical(name)) {
      throw new DataException(
          "both --ignore and --categorical name the column "
              + Text.quote(name)
              + "; expected one of them");
    }
  }

  private static void requireIn(CsvTable table, String name) {
    if (!table.has(name)) {
      throw new DataException(
          table.file()
              + " has no column "
              + Text.quote(name)
              + FLAGS
              + "; name only your own, or the same as all other parties");
    }
  }

  private static boolean names(List<String> columns, String column) {
    return columns.stream().map(Text::columnKey).anyMatch(Text.columnKey(column)::equals);
  }
}
