package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.CostReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only users' programs read the summary of {@code infer}, so it must keep its fields. */
class StoredInferenceSummaryTest {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/0.1.0/infer/summary.json");

  @Test
  void theSameRunStillGivesTheSampleFields(@TempDir Path out) throws IOException {
    Cost cost = new CostReading(21, 88, 16, Duration.ofMillis(1803), Duration.ZERO, Duration.ZERO);
    InferenceFiles.write(out, Map.of("output", PlainTensor.of(1)), List.of(), cost);
    assertThat(fields(out.resolve("summary.json"))).containsAllEntriesOf(fields(SAMPLE));
  }

  private static Map<String, JsonElement> fields(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject().asMap();
  }
}
