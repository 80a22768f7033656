package io.crypten4j.data.internal.regress;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.regress.fit.Design;
import io.crypten4j.data.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * One owner's terms, centred and made orthogonal in the clear by Gram and Schmidt. That removes the
 * units, and all correlation but that with other owners.
 */
final class OrthogonalTerms {
  /** A term counts as collinear if the earlier ones leave less than this share of it. */
  private static final double LEAST_REST = 1e-8;

  private static final double LENGTH = 1 << Design.LENGTH_BITS;

  private final double[][] columns;
  private final double[] means;

  /** For each column, the factors of the centred terms that add up to it. */
  private final double[][] recipes;

  OrthogonalTerms(List<Variable.Term> terms, CsvTable table) {
    int count = terms.size();
    columns = new double[count][];
    means = new double[count];
    recipes = new double[count][count];
    for (int j = 0; j < count; j++) {
      double[] values = terms.get(j).values();
      double mean = Arrays.stream(values).average().orElseThrow();
      means[j] = mean;
      columns[j] = Arrays.stream(values).map(x -> x - mean).toArray();
      recipes[j][j] = 1;
      double whole = length(columns[j]);
      if (Arrays.stream(values).allMatch(x -> x == values[0])) {
        throw collinear(table, terms.get(j), "the intercept, since it is the same in every row");
      }
      // The second pass removes what the first one's rounding left.
      project(j);
      project(j);
      double rest = length(columns[j]);
      if (!(rest > LEAST_REST * whole)) {
        throw collinear(table, terms.get(j), partners(terms, j, whole));
      }
      scale(columns[j], LENGTH / rest);
      scale(recipes[j], LENGTH / rest);
    }
  }

  private void project(int j) {
    for (int earlier = 0; earlier < j; earlier++) {
      double factor = dot(columns[j], columns[earlier]) / (LENGTH * LENGTH);
      subtract(columns[j], factor, columns[earlier]);
      subtract(recipes[j], factor, recipes[earlier]);
    }
  }

  /** The columns that take a real part in making term j. */
  private String partners(List<Variable.Term> terms, int j, double whole) {
    return IntStream.range(0, j)
        .filter(
            i -> {
              double[] centred =
                  Arrays.stream(terms.get(i).values()).map(x -> x - means[i]).toArray();
              return Math.abs(recipes[j][i]) * length(centred) > Math.sqrt(LEAST_REST) * whole;
            })
        .mapToObj(i -> Text.quote(terms.get(i).column()))
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  private static DataException collinear(CsvTable table, Variable.Term term, String partners) {
    return new DataException(
        table.about(
            term.column(), "it is collinear with " + partners + "; leave it out with --ignore"));
  }

  double[] column(int j) {
    return columns[j];
  }

  /** The weights of the columns' coefficients that give this term's. */
  double[] weightsOf(int term) {
    return Arrays.stream(recipes).mapToDouble(recipe -> recipe[term]).toArray();
  }

  /** The weights that give what the centring adds to the intercept. */
  double[] interceptWeights() {
    return Arrays.stream(recipes).mapToDouble(recipe -> -dot(recipe, means)).toArray();
  }

  /** The mean of a combination of the terms, and then the columns' factors that give the rest. */
  double[] partsOf(double[] values) {
    return DoubleStream.concat(
            Arrays.stream(values).average().stream(),
            Arrays.stream(columns).mapToDouble(column -> dot(values, column) / (LENGTH * LENGTH)))
        .toArray();
  }

  /** Scaled first, since the squares of a file's numbers need not fit a double. */
  static double length(double[] vector) {
    int exponent = Math.getExponent(Arrays.stream(vector).map(Math::abs).max().orElse(0));
    double[] scaled = Arrays.stream(vector).map(x -> Math.scalb(x, -exponent)).toArray();
    return Math.scalb(Math.sqrt(dot(scaled, scaled)), exponent);
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  private static void subtract(double[] from, double factor, double[] vector) {
    Arrays.setAll(from, i -> from[i] - factor * vector[i]);
  }

  private static void scale(double[] vector, double factor) {
    Arrays.setAll(vector, i -> vector[i] * factor);
  }
}
