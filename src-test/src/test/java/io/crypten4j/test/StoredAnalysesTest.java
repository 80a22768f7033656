package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.data.Family;
import io.crypten4j.data.JointOverlap;
import io.crypten4j.data.JointRegression;
import io.crypten4j.data.OverlapOptions;
import io.crypten4j.data.RegressionOptions;
import io.crypten4j.data.Table;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Only users' programs read these results, so the same tables must still give the same columns. */
@Tag("long")
@Timeout(300)
class StoredAnalysesTest {
  private static final Path SAMPLES = Samples.at("0.2.0/analyses");
  private static final List<String> PARTIES = List.of("clinic", "lab");

  @TempDir Path folder;

  private static Table table(Party owner) {
    return Table.read(SAMPLES.resolve(owner.name() + ".csv"), "id");
  }

  @Test
  void coefficients() {
    Path file = folder.resolve("coefficients.csv");
    RegressionOptions options = RegressionOptions.of("id", "y", Family.LINEAR);
    Session.local(
        PARTIES,
        mpc ->
            JointRegression.revealTo(mpc, "clinic", StoredAnalysesTest::table, options)
                .ifPresent(found -> found.write(file)));
    Table then = Table.read(SAMPLES.resolve("coefficients.csv"), "term");
    Table now = Table.read(file, "term");
    assertThat(now.columns()).isEqualTo(then.columns());
    assertThat(now.text("term")).isEqualTo(then.text("term"));
    for (String column : List.of("estimate", "std_error", "z")) {
      assertThat(now.numbers(column)).containsExactly(then.numbers(column), within(0.01));
    }
  }

  @Test
  void groups() {
    Path file = folder.resolve("groups.csv");
    OverlapOptions options = OverlapOptions.of("id").withGroupBy("group").withColumn("x");
    Session.local(
        PARTIES,
        mpc ->
            JointOverlap.revealTo(mpc, "clinic", StoredAnalysesTest::table, options)
                .ifPresent(found -> found.write(file)));
    assertThat(file).hasSameTextualContentAs(SAMPLES.resolve("groups.csv"));
  }
}
