package io.crypten4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code crypten bench} still takes what the manual of release 0.1.0 gives it. */
class ReleasedCommandTest {
  @Test
  void everyWorkloadKeepsItsName() {
    assertThat(Workloads.all())
        .containsKeys(
            "mul mul-chain matmul conv relu max exp reciprocal sigmoid softmax mlp-train lenet-infer lenet-train resnet18-infer bert-layer"
                .split(" "));
  }

  @Test
  @Tag("long")
  @Timeout(600)
  void theFlagsGiveALineWithTheSameFields() throws Exception {
    assertThat(bench("--help"))
        .contains("--rtt-ms", "--mbit", "--parties", "--times", "--warm-up", "--same-processes");
    assertThat(
            bench(
                "exp --same-processes --warm-up 0 --times 1 --rtt-ms 1 --mbit 10000 --parties 2 --protocol dealer"))
        .contains("{\"workload\": \"exp\", \"system\": \"crypten4j-dealer\"")
        .contains(
            "\"seconds\":",
            "\"first_seconds\":",
            "\"rounds\":",
            "\"bytes\":",
            "\"dealer_bytes\":",
            "\"max_error\":");
  }

  private static String bench(String flags) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            Bench.class.getName());
    builder.command().addAll(List.of(flags.split(" ")));
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.redirectErrorStream(true).start();
    try {
      String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(printed).isZero();
      return printed;
    } finally {
      process.destroyForcibly();
    }
  }
}
