package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.regress.fit.Refusal;
import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one owner brings to a regression, from the rows in which it lacks no cell. */
final class OwnerBlock {
  static final int MAX_TERMS = 256;

  /** Sums over more rows could leave the range. */
  private static final int MAX_ROWS = 2_000_000;

  private static final int LEAST_UNDER_A_JOIN = 5;

  private final int rows;
  private final int[] complete;
  private final List<String> names;
  private final OrthogonalTerms terms;
  private final List<double[]> counters;
  private final Optional<Outcome> outcome;
  private final Optional<Variable> times;

  OwnerBlock(CsvTable table, RegressionPlan plan) {
    rows = table.rows();
    if (rows > MAX_ROWS) {
      throw new DataException(table.file() + ": a regression takes up to 2 million rows");
    }
    List<Variable> inputs = inputs(table, plan);
    Optional<Variable> label =
        table.has(plan.label()) ? Optional.of(Outcome.read(table, plan)) : Optional.empty();
    times = plan.time().filter(table::has).map(time -> Variable.amounts(table, time));
    complete =
        completeRows(
            Stream.of(inputs.stream(), label.stream(), times.stream()).flatMap(s -> s).toList(),
            table,
            plan.notes());
    List<Variable.Term> raw = new ArrayList<>();
    List<Variable.Term> categories = new ArrayList<>();
    for (Variable input : inputs) {
      List<Variable.Term> held = input.indicators(complete);
      if (held.size() < 2) {
        raw.add(new Variable.Term(input.column(), input.column(), input.in(complete)));
      } else {
        plan.notes()
            .accept(
                table.about(
                    input.column(),
                    "read as "
                        + held.size()
                        + " categories; the first in sorted order is the reference"));
        raw.addAll(held.subList(1, held.size()));
        categories.addAll(held);
      }
      requireFewTerms(raw.size());
    }
    if (complete.length < leastRows(raw.size() + 1)) {
      throw Refusal.TOO_FEW_ROWS.exception();
    }
    if (plan.matching() == Matching.HIDDEN) {
      Stream.concat(raw.stream(), categories.stream()).forEach(term -> requireCommon(term, table));
    }
    names = raw.stream().map(Variable.Term::name).toList();
    outcome = label.map(values -> Outcome.of(values.in(complete), table, plan));
    terms = new OrthogonalTerms(raw, table);
    counters = categories.stream().map(category -> terms.partsOf(category.values())).toList();
  }

  /** Whether a term on a few rows can be fitted would show whether their ids match. */
  private static void requireCommon(Variable.Term term, CsvTable table) {
    double median = Arrays.stream(term.values()).sorted().toArray()[term.values().length / 2];
    long others = Arrays.stream(term.values()).filter(value -> value != median).count();
    if (others > 0 && others < LEAST_UNDER_A_JOIN) {
      throw new DataException(
          table.about(
              term.column(),
              "fewer than 5 rows have one of its categories, or differ from the rest, so --join would show whether they match; merge rare categories, or leave the column out with --ignore"));
    }
  }

  /** With fewer rows, the coefficients would all but solve for them. */
  static int leastRows(int terms) {
    return Math.max(2 * terms, terms + 10);
  }

  static void requireFewTerms(int terms) {
    if (terms > MAX_TERMS) {
      throw new DataException(
          "a regression takes up to 256 terms, one for each column of numbers or category");
    }
  }

  private static List<Variable> inputs(CsvTable table, RegressionPlan plan) {
    List<Variable> inputs = new ArrayList<>();
    for (String column : table.columns().stream().filter(plan::isInput).toList()) {
      Consumer<String> note = remark -> plan.notes().accept(table.about(column, remark));
      boolean chosen = plan.columns().isCategorical(column);
      if (!chosen && table.isDate(column)) {
        note.accept("read as dates, so its coefficient is for a day");
        inputs.add(new Variable(column, table.days(column), List.of()));
      } else if (!chosen && table.isNumeric(column)) {
        inputs.add(Variable.amounts(table, column));
      } else {
        Variable categories = Variable.categories(table, column);
        if (!chosen && categories.levels().size() > table.rows() / 2) {
          note.accept("left out, since it is text that differs in most rows, as names do");
        } else if (categories.levels().size() > Feature.MAX_CATEGORIES) {
          throw new DataException(
              table.about(
                  column, "it has over 100 categories; merge some, or leave it out with --ignore"));
        } else {
          inputs.add(categories);
        }
      }
    }
    return inputs;
  }

  private static int[] completeRows(List<Variable> all, CsvTable table, Consumer<String> notes) {
    for (Variable variable : all) {
      long missing = Arrays.stream(variable.values()).filter(Double::isNaN).count();
      if (missing == table.rows()) {
        throw new DataException(
            table.about(variable.column(), "it is empty; leave it out with --ignore"));
      }
      if (missing > 0) {
        notes.accept(
            table.about(
                variable.column(),
                "left out " + Text.count(missing, "row") + " in which this cell is missing"));
      }
    }
    return IntStream.range(0, table.rows())
        .filter(row -> all.stream().noneMatch(variable -> Double.isNaN(variable.values()[row])))
        .toArray();
  }

  List<String> names() {
    return names;
  }

  OrthogonalTerms terms() {
    return terms;
  }

  Outcome outcome() {
    return outcome.orElseThrow();
  }

  double[] times() {
    return times.orElseThrow().values();
  }

  /**
   * Words that count each category's rows from the number of rows and the terms' sums. There are
   * two lines for each term, whatever the categories, and spare ones count all rows.
   */
  long[] counters() {
    double[] all = new double[1 + names.size()];
    all[0] = 1;
    return Stream.concat(counters.stream(), Stream.generate(() -> all))
        .limit(2L * names.size())
        .flatMapToDouble(Arrays::stream)
        .mapToLong(WideReals::word)
        .toArray();
  }

  /** For each row: 1 if it is complete, and then its terms and any label as {@link WideReals}. */
  PlainTensor words() {
    List<double[]> columns = new ArrayList<>();
    IntStream.range(0, names.size()).mapToObj(terms::column).forEach(columns::add);
    outcome.map(Outcome::values).ifPresent(columns::add);
    int width = 1 + columns.size();
    long[] words = new long[rows * width];
    for (int i = 0; i < complete.length; i++) {
      int start = complete[i] * width;
      words[start] = 1;
      for (int j = 1; j < width; j++) {
        words[start + j] = WideReals.word(columns.get(j - 1)[i]);
      }
    }
    return PlainTensor.of(words, Shape.of(rows, width));
  }
}
