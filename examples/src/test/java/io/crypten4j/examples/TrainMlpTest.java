package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TrainMlpTest {
  @Test
  @Tag("long")
  void aShortRunLearns() {
    assumeTrue(
        Files.isDirectory(FashionMnist.DEBIAN_FOLDER), "dataset-fashion-mnist is not installed");
    Map<String, Double> accuracy =
        Session.localResults(
            List.of("images", "labels"),
            Settings.defaults(),
            mpc -> TrainMlp.train(mpc, FashionMnist.DEBIAN_FOLDER, 6400, 3, new Random(1), 1));
    assertThat(accuracy.get("labels")).isGreaterThan(0.68);
  }
}
