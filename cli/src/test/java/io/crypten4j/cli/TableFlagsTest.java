package io.crypten4j.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Which command takes which of the flags for tables. In a command line, @ stands for the folder.
 */
@Timeout(180)
class TableFlagsTest {
  private static final String TRAIN =
      "train --id id --label y --hidden 0 --epochs 20 --out @/model --data a=@/pool.csv --data b=@/";
  private static final String PREDICT = "predict --model @/model --id id --out @/new --reveal-to b";
  private static final String SIMULATE = " --protocol simulate";

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    StringBuilder pool = new StringBuilder("id,v,y\n");
    StringBuilder columns = new StringBuilder("id,w\n");
    for (int row = 0; row < 40; row++) {
      pool.append(row + (row % 2 == 0 ? ",-1." + row % 5 + ",low\n" : ",1." + row % 5 + ",high\n"));
      columns.append(row + "," + row % 7 + "\n");
    }
    Files.writeString(folder.resolve("pool.csv"), pool);
    Files.writeString(folder.resolve("columns.csv"), columns);
    Files.writeString(folder.resolve("new.csv"), "id,v,w\np,1.2,1\nq,-1.2,1\n");
  }

  @Test
  void onlyCommandsThatMatchIdsListTheFlag() {
    assertThat(succeed("train --help").out()).contains("--reveal-matches");
    assertThat(succeed("predict --help").out()).contains("--reveal-matches");
    assertThat(succeed("stats --help").out())
        .contains("--column")
        .doesNotContain("--reveal-matches");
  }

  @Test
  void idsMaySpanColumnsOrBeExact() throws IOException {
    Files.writeString(folder.resolve("twice.csv"), "id,m,v\n" + "07,1,1\n7,2,2\n" + rows());
    String stats = "stats --column v --out @/s --data a=@/twice.csv --data b=@/twice.csv --id id";
    assertRefused(stats + SIMULATE, "--exact-ids");
    succeed(stats + " --exact-ids" + SIMULATE);
    succeed(stats + " --id m" + SIMULATE);
    assertRefused(stats + " --id ID" + SIMULATE, "different column names");
  }

  @Test
  void eachOwnerMayNameItsEncoding() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id,m,é\n" + rows());
    Files.writeString(folder.resolve("b.csv"), "id,m,é\n" + rows(), Charset.forName("IBM850"));
    String stats = "stats --column é --out @/s --data a=@/a.csv --data b=@/b.csv" + SIMULATE;
    succeed(stats + " --encoding b=IBM850");
    succeed(stats + " --encoding IBM850 --encoding a=UTF-8");
    assertRefused(stats + " --encoding c=IBM850", "--encoding names c");
    assertRefused(stats + " --encoding Klingon", "--encoding is 'Klingon'");
  }

  private static String rows() {
    return IntStream.range(10, 30).mapToObj(i -> i + ",1," + i + "\n").collect(joining());
  }

  @Test
  void aPooledModelNeedsTheRecipientsTableAlone() {
    succeed(TRAIN + "pool.csv" + SIMULATE);
    assertRefused(PREDICT + " --data a=@/new.csv" + SIMULATE, "needs --data b=FILE");
    assertRefused(PREDICT.replace("@/model", "@") + " --data b=@/new.csv", "with the shares of b");
    assertPredicts(SIMULATE);
  }

  @Test
  void aModelOfJoinedColumnsNeedsEveryTable() {
    succeed(TRAIN + "columns.csv" + SIMULATE);
    assertRefused(PREDICT + " --data b=@/new.csv" + SIMULATE, "needs --data a=FILE");
  }

  @Test
  @Tag("long")
  void aProcessWithoutATableLendsItsShares() {
    succeed(TRAIN + "pool.csv");
    assertPredicts("");
  }

  @Test
  @Tag("long")
  void aProcessWhoseColumnsAreNeededSaysSo() {
    succeed(TRAIN + "columns.csv");
    assertRefused(PREDICT + " --data b=@/new.csv", "needs --data a=FILE");
  }

  private void assertPredicts(String flags) {
    succeed(PREDICT + " --data b=@/new.csv" + flags);
    assertThat(folder.resolve("new/predictions.csv")).hasContent("id,prediction\np,high\nq,low\n");
  }

  private void assertRefused(String line, String cause) {
    Output output = run(line);
    assertThat(output.status()).as(output.err()).isEqualTo(2);
    assertThat(output.err()).contains(cause);
    assertThat(folder.resolve("new/predictions.csv")).doesNotExist();
  }

  private Output succeed(String line) {
    Output output = run(line);
    assertThat(output.status()).as(output.err()).isZero();
    return output;
  }

  private Output run(String line) {
    String[] words =
        Arrays.stream(line.split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new);
    return Output.of(() -> Crypten.run(words));
  }
}
