package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TrainLenetTest {
  @Test
  @Tag("long")
  void aShortSecretRunLearnsAsAPlainOneDoes() {
    assumeTrue(
        Files.isDirectory(FashionMnist.DEBIAN_FOLDER), "dataset-fashion-mnist is not installed");
    // Two of the 32 answers may change. After 17 steps a third is 0.29 away in the logits, which is
    // twenty standard deviations of what random rounding does to them.
    TrainLenet.Run run = new TrainLenet.Run(FashionMnist.DEBIAN_FOLDER, 32, 17, 1);
    assertThat(run.secret()).isGreaterThan(0.15).isCloseTo(run.plain(), within(0.07));
  }
}
