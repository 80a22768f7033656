package io.crypten4j.data.internal.regress;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.regress.fit.Design;
import io.crypten4j.data.internal.text.BooleanWords;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;

/**
 * The label as the fit takes it, at its owner.
 *
 * @param exponent the coefficients are in units of 2 to this power
 * @param offset what the intercept lacks, in those units
 * @param logDispersion of the factor that scaled counts need in their covariance
 */
@SuppressWarnings("ArrayRecordComponent")
record Outcome(double[] values, int exponent, double offset, double logDispersion) {
  /** Beyond these, a standard error is finer than the exponential. */
  private static final double MAX_COUNT = 1e8;

  private static final double MAX_TOTAL = 1e10;

  /** No scaled count is larger, which keeps the weights in range. */
  private static final double MAX_SCALED_COUNT = 0x1p7;

  /** Each row's label as a number, or NaN. */
  static Variable read(CsvTable table, RegressionPlan plan) {
    String label = plan.label();
    if (plan.model() == Model.LINEAR || plan.model() == Model.POISSON) {
      Variable amounts = Variable.amounts(table, label);
      for (int row = 0; row < table.rows() && plan.model() == Model.POISSON; row++) {
        if (amounts.values()[row] < 0 || amounts.values()[row] > MAX_COUNT) {
          throw table.error(row, label, "a Poisson regression takes counts from 0 to 1e8");
        }
      }
      return amounts;
    }
    Variable classes = Variable.categories(table, label);
    double[] events = events(table, classes, plan);
    return new Variable(
        label,
        Arrays.stream(classes.values()).map(c -> Double.isNaN(c) ? c : events[(int) c]).toArray(),
        List.of());
  }

  /** For each class, 1 if it is the event. */
  private static double[] events(CsvTable table, Variable classes, RegressionPlan plan) {
    List<Optional<Boolean>> truths =
        classes.levels().stream()
            .map(level -> Feature.key(level, true))
            .map(BooleanWords::ofWordOrMark)
            .toList();
    if (truths.stream().allMatch(Optional::isPresent)) {
      return truths.stream().mapToDouble(truth -> truth.orElseThrow() ? 1 : 0).toArray();
    }
    if (truths.size() != 2) {
      throw new DataException(
          table.about(
              plan.label(),
              "this family needs a label of two values, such as 0 and 1 or no and yes"));
    }
    Optional<Boolean> known = truths.stream().flatMap(Optional::stream).findAny();
    if (!table.isNumeric(plan.label()) && known.isPresent()) {
      // Beside a yes or a no, any other word means the opposite.
      return truths.stream().mapToDouble(truth -> truth.orElse(!known.get()) ? 1 : 0).toArray();
    }
    plan.notes()
        .accept(table.about(plan.label(), "the later of its values in sorted order is the event"));
    return new double[] {0, 1};
  }

  /** Scales the labels of the complete rows. */
  static Outcome of(double[] labels, CsvTable table, RegressionPlan plan) {
    DoubleSummaryStatistics all = Arrays.stream(labels).summaryStatistics();
    if (plan.model() == Model.COX ? all.getMax() == 0 : all.getMin() == all.getMax()) {
      throw new DataException(
          table.about(
              plan.label(),
              plan.model() == Model.COX ? "no row has an event" : "it is the same in every row"));
    }
    if (plan.model() == Model.POISSON && all.getSum() > MAX_TOTAL) {
      throw new DataException(table.about(plan.label(), "the counts add up to more than 1e10"));
    }
    double mean = all.getAverage();
    return switch (plan.model()) {
      case LINEAR -> centred(Arrays.stream(labels).map(y -> y - mean).toArray(), mean);
      case LOGISTIC -> new Outcome(labels, 0, 0, 0);
      case POISSON -> counted(labels, Math.max(mean, all.getMax() / MAX_SCALED_COUNT));
      case COX -> counted(labels, mean);
    };
  }

  private static Outcome centred(double[] deviations, double mean) {
    int exponent = Math.getExponent(OrthogonalTerms.length(deviations)) + 1 - Design.LENGTH_BITS;
    return new Outcome(
        Arrays.stream(deviations).map(y -> Math.scalb(y, -exponent)).toArray(),
        exponent,
        Math.scalb(mean, -exponent),
        0);
  }

  private static Outcome counted(double[] counts, double unit) {
    return new Outcome(
        Arrays.stream(counts).map(y -> y / unit).toArray(), 0, Math.log(unit), -Math.log(unit));
  }

  @Override
  public String toString() {
    return "Outcome";
  }
}
