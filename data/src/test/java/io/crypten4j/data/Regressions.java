package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.util.List;
import java.util.Optional;

/** Runs regressions at the parties a, b and so on, and holds them to statsmodels' results. */
final class Regressions {
  private Regressions() {}

  static RegressionOptions options(Family family) {
    RegressionOptions options = RegressionOptions.of("id", "y", family);
    return family == Family.COX ? options.withTime("time") : options;
  }

  static Coefficients fit(RegressionOptions options, Table... tables) {
    return fit(Protocol.DEALER, options, tables);
  }

  /** The last party is the recipient, and the others must get nothing. */
  static Coefficients fit(Protocol protocol, RegressionOptions options, Table... tables) {
    List<String> names = List.of("a", "b", "c").subList(0, tables.length);
    String recipient = names.get(names.size() - 1);
    List<Coefficients> results =
        Session.localResults(
                names,
                Settings.defaults().withProtocol(protocol),
                mpc -> {
                  Optional<Coefficients> own =
                      JointRegression.revealTo(mpc, recipient, me -> tables[me.rank()], options);
                  assertThat(own.isPresent()).isEqualTo(mpc.party(recipient).isSelf());
                  return own;
                })
            .values()
            .stream()
            .flatMap(Optional::stream)
            .toList();
    return results.get(0);
  }

  /** Each line has a term, its estimate, its standard error, and perhaps its p-value. */
  static void assertLike(Coefficients found, String expected) {
    List<String[]> rows = expected.lines().map(line -> line.split(",", -1)).toList();
    assertThat(found.terms()).hasSameSizeAs(rows);
    for (String[] row : rows) {
      Coefficient term = found.get(row[0]);
      double error = Double.parseDouble(row[2]);
      assertThat(term.estimate())
          .as(row[0])
          .isCloseTo(Double.parseDouble(row[1]), within(0.02 * error));
      assertThat(term.stdError()).as(row[0]).isCloseTo(error, withinPercentage(1));
      if (row.length > 3) {
        assertThat(term.p()).as(row[0]).isCloseTo(Double.parseDouble(row[3]), withinPercentage(1));
      }
    }
  }
}
