package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class KeepSessionTest {
  @Test
  void answersTheGoodBasketsAndRefusesTheBadOnes() {
    List<double[]> baskets =
        List.of(
            new double[] {1, 2, 3},
            new double[] {1, Double.NaN, 3},
            new double[] {1, 2},
            new double[] {-2, 0, 8});

    assertThat(KeepSession.scoreAll(baskets))
        .satisfiesExactly(
            reply -> assertThat(reply).isEqualTo("200 0.32"),
            reply -> assertThat(reply).startsWith("400").contains("NaN at index [1]"),
            reply -> assertThat(reply).startsWith("400").contains("[2]", "[3]"),
            reply -> assertThat(reply).isEqualTo("200 0.73"));
  }
}
