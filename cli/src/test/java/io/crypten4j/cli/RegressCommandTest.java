package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(900)
class RegressCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void writeTables() throws IOException {
    StringBuilder labels = new StringBuilder("id,y,group\n");
    StringBuilder inputs = new StringBuilder("id,x\n");
    for (int row = 0; row < 20; row++) {
      labels.append(row + (row < 4 || row >= 14 ? ",yes," : ",no,") + row / 10 + "\n");
      inputs.append(row + "," + row / 10 + "\n");
    }
    Files.writeString(folder.resolve("a.csv"), labels);
    Files.writeString(folder.resolve("b.csv"), inputs);
  }

  @Test
  @Tag("long")
  void fitsAsThreeProcessesAndKeepsTheEarlierResult() throws IOException {
    Path result = Files.createDirectory(folder.resolve("out")).resolve("coefficients.csv");
    Files.writeString(result, "earlier");
    Output output = run("--family logistic --join --ignore group --categorical x");
    assertThat(output.status()).as(output.err()).isZero();
    assertThat(Files.readString(result)).contains("\nx=1,0.8109");
    assertThat(folder.resolve("out/earlier-1/coefficients.csv")).hasContent("earlier");
  }

  @Test
  void refusesWithStatusTwoAndNoFile() {
    Map.of(
            "--family logistic --protocol simulate", "collinear",
            "--family cox", "--time",
            "--family linear --join --reveal-matches", "one of the two")
        .forEach(
            (flags, reason) -> {
              Output output = run(flags);
              assertThat(output.status()).isEqualTo(2);
              assertThat(output.err()).contains(reason);
            });
    assertThat(folder.resolve("out/coefficients.csv")).doesNotExist();
  }

  private Output run(String flags) {
    String line =
        "regress --data a=@/a.csv --data b=@/b.csv --id id --label y --reveal-to b --out @/out ";
    String[] words =
        Arrays.stream((line + flags).split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new);
    return Output.of(() -> Crypten.run(words));
  }
}
