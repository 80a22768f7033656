package io.crypten4j.data;

import io.crypten4j.data.internal.files.CsvFile;
import io.crypten4j.data.internal.regress.FittedTerm;
import io.crypten4j.data.internal.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;

/** What the recipient of a {@link JointRegression} gets. */
public final class Coefficients {
  /** An estimate may be a billion times its standard error, and so gets more digits. */
  private static final MathContext ESTIMATE = new MathContext(12);

  private static final MathContext OTHERS = new MathContext(6);

  private final List<Coefficient> terms;

  Coefficients(List<FittedTerm> fitted) {
    terms =
        fitted.stream()
            .map(term -> new Coefficient(term.name(), term.estimate(), term.stdError(), term.p()))
            .toList();
  }

  /** Any intercept, and then each party's terms in the order of its columns. */
  public List<Coefficient> terms() {
    return terms;
  }

  /** The term of this name. */
  public Coefficient get(String term) {
    return terms.stream()
        .filter(each -> each.term().equals(term))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no term " + Text.quote(term)));
  }

  /**
   * Writes {@code term}, {@code estimate}, {@code std_error}, {@code z} and {@code p} as CSV,
   * replacing any earlier file in one step. A name that a spreadsheet would run as a formula gets
   * an apostrophe in front.
   */
  public void write(Path file) {
    CsvFile.write(
        file,
        List.of("term", "estimate", "std_error", "z", "p"),
        terms.stream()
            .map(
                term ->
                    List.of(
                        term.term(),
                        text(term.estimate(), ESTIMATE),
                        text(term.stdError(), OTHERS),
                        text(term.z(), OTHERS),
                        text(term.p(), OTHERS))));
  }

  private static String text(double value, MathContext digits) {
    return new BigDecimal(value, digits).toString();
  }

  @Override
  public String toString() {
    return "Coefficients[" + Text.count(terms.size(), "term") + "]";
  }
}
