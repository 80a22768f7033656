package io.crypten4j.spark;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkRequirementsTest {
  private static SparkConf dynamicAllocation(String value) {
    return new SparkConf(false).set("spark.dynamicAllocation.enabled", value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.0.0", "4.3.0", "4.0.1-amzn-0", "4.10.0-preview1"})
  void acceptsEverySpark4(String version) {
    assertThatNoException()
        .isThrownBy(() -> SparkRequirements.check(version, new SparkConf(false)));
    assertThatNoException()
        .isThrownBy(() -> SparkRequirements.check(version, dynamicAllocation("false")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.5.5", "3.4.0", "5.0.0", "40.1"})
  void namesAnyOtherVersion(String version) {
    assertThatIllegalStateException()
        .isThrownBy(() -> SparkRequirements.check(version, new SparkConf(false)))
        .withMessageContainingAll("Spark " + version, "needs Spark 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "TRUE", " true "})
  void refusesDynamicAllocationHoweverSparkTakesIt(String value) {
    assertThatIllegalStateException()
        .isThrownBy(() -> SparkRequirements.check("4.3.0", dynamicAllocation(value)))
        .withMessageContaining("--conf spark.dynamicAllocation.enabled=false");
  }
}
