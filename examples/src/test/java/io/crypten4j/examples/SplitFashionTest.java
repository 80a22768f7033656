package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SplitFashionTest {
  @Test
  @Tag("long")
  void threeProcessesComeWithinAPointOfTrainingInOnePlace() throws IOException {
    assumeTrue(
        Files.isDirectory(FashionMnist.DEBIAN_FOLDER), "dataset-fashion-mnist is not installed");
    SplitFashion job = new SplitFashion(FashionMnist.DEBIAN_FOLDER, 10_000, 2);
    double inOnePlace = job.inOnePlace();
    assertThat(inOnePlace).isGreaterThan(0.7);
    assertThat(job.inProcesses()).isCloseTo(inOnePlace, within(0.01));
  }
}
