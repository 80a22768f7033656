package io.crypten4j.data.internal.regress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values are SciPy's. */
class PValuesTest {
  @ParameterizedTest
  @CsvSource({
    "0, 10, 1",
    "0.5, 10, 0.627893605743",
    "-1.99, 11, 0.0720267905185",
    "2, 2000000, 0.0455003988738",
    "3, 25, 0.00603817956514",
    "40, 1329, 2.62091127074e-230",
    "-1e6, 10, 2.46093749989e-56"
  })
  void studentsTailKeepsItsDigits(double t, int freedom, double p) {
    assertThat(PValues.student(t, freedom)).isCloseTo(p, withinPercentage(1e-6));
  }

  @ParameterizedTest
  @CsvSource({
    "0.3, 0.764177155622",
    "1.999, 0.0456083538653",
    "-2, 0.0455002638964",
    "30, 9.8134278543e-198"
  })
  void soDoesTheNormalOne(double z, double p) {
    assertThat(PValues.normal(z)).isCloseTo(p, withinPercentage(1e-6));
  }
}
