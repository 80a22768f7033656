package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** In a command line, @ stands for the folder. */
@Tag("long")
@Timeout(900)
class PredictMatchesTest {
  private static final String TABLES = " --data a=@/a.csv --data b=@/b.csv --id id";

  @TempDir Path folder;

  @Test
  void predictsForTheCommonIdsAsThreeProcesses() throws IOException {
    StringBuilder labels = new StringBuilder("id,u,y\n");
    StringBuilder inputs = new StringBuilder("id,v\n");
    for (int row = 0; row < 100; row++) {
      labels.append(row + "," + row % 7 + (row % 2 == 0 ? ",low\n" : ",high\n"));
      inputs.append(row + (row % 2 == 0 ? ",-1." : ",1.") + row % 5 + "\n");
    }
    Files.writeString(folder.resolve("a.csv"), labels);
    Files.writeString(folder.resolve("b.csv"), inputs);
    run("train --label y --hidden 0 --epochs 30 --out @/model" + TABLES);

    Files.writeString(folder.resolve("a.csv"), "id,u\nz,3\nonly-a,3\nq,3\n");
    Files.writeString(folder.resolve("b.csv"), "id,v\nq,1.2\nz,-1.2\nonly-b,1\n");
    run("predict --model @/model --reveal-matches --reveal-to a --out @/new" + TABLES);
    assertThat(folder.resolve("new/predictions.csv")).hasContent("id,prediction\nz,low\nq,high\n");
  }

  private void run(String line) {
    String[] words =
        Arrays.stream(line.split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new);
    Output output = Output.of(() -> Crypten.run(words));
    assertThat(output.status()).as(output.err()).isZero();
  }
}
