package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.data.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a command line, @ stands for the folder. */
@Timeout(900)
class StatsCommandTest {
  private static final String LOCAL = "stats --data a=@/a.csv --data b=@/b.csv --out @/out";

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "Claims\namount\n999999999.99\nNA\n-0.01\n");
    Files.writeString(folder.resolve("b.csv"), "who;Amount;sum\nx;2,5;2,5\nx;7;7\n");
    Files.writeString(folder.resolve("c.csv"), "amount\n");
  }

  @Test
  void printsAndWritesTheSixResults() throws IOException {
    assertPooled("simulate");
  }

  @Test
  @Tag("long")
  void runsAsProcesses() throws IOException {
    assertPooled("dealer");
  }

  @Test
  @Tag("long")
  void eachMemberOfAClusterGetsTheResults() {
    LoopbackCluster.create(List.of("a", "b"), null).writeTo(folder);
    String member =
        "stats --protocol two-party --insecure-min-amounts 2 --cluster @/cluster.conf --as ";
    CompletableFuture<Integer> other =
        CompletableFuture.supplyAsync(
            () -> execute(member + "b --data b=@/b.csv --column sum --out @/at-b"));
    assertThat(execute(member + "a --data a=@/a.csv --column amount --out @/at-a")).isZero();
    assertThat(other.join()).isZero();
    assertThat(Statistics.read(folder.resolve("at-a/summary.json")).median()).isEqualTo(4.75);
    assertThat(Statistics.read(folder.resolve("at-b/summary.json")).median()).isEqualTo(4.75);
  }

  @Test
  void oneMemberOfAClusterCannotLowerTheLimit() {
    LoopbackCluster.create(List.of("a", "b"), null).writeTo(folder);
    String member = "stats --protocol two-party --column amount --cluster @/cluster.conf --as ";
    Output output =
        Output.of(
            () -> {
              CompletableFuture<Integer> other =
                  CompletableFuture.supplyAsync(
                      () -> execute(member + "b --data b=@/b.csv --out @/at-b"));
              int status =
                  execute(member + "a --data a=@/c.csv --out @/at-a --insecure-min-amounts 0");
              assertThat(other.join()).isEqualTo(2);
              return status;
            });
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains("--insecure-min-amounts", "0 at a but 10 at b");
    assertThat(folder.resolve("at-a/summary.json")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "'',needs --column",
    "--column amount,too few amounts: it needs 10",
    "--column amount --insecure-min-amounts 3,too few amounts: it needs 3",
    "--column amount --insecure-min-amounts -1,expected 0 or more",
    "--column amount --reveal-matches,matches no ids",
    "--column price,has no column 'price'",
    "--column amount --id who,has no column 'who'"
  })
  void refusesBadInput(String flags, String cause) {
    Output output = Output.of(() -> execute(LOCAL + " --protocol simulate " + flags));
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains(cause);
    assertThat(folder.resolve("out/summary.json")).doesNotExist();
  }

  private void assertPooled(String protocol) throws IOException {
    Output output =
        Output.of(
            () ->
                execute(
                    LOCAL
                        + " --data c=@/c.csv --column amount --insecure-min-amounts 2 --protocol "
                        + protocol));
    assertThat(output.status()).as(output.err()).isZero();
    assertThat(output.err()).containsOnlyOnce("skipped 1 missing cell");
    assertThat(output.out().lines())
        .containsExactly(
            "count   4",
            "mean    250000002.37",
            "std     499999998.413",
            "min     -0.01",
            "median  4.75",
            "max     999999999.99");
    JsonObject summary =
        JsonParser.parseString(Files.readString(folder.resolve("out/summary.json")))
            .getAsJsonObject();
    assertThat(String.join(" ", summary.keySet()))
        .isEqualTo("version count mean std min median max rounds bytes dealer_bytes seconds");
  }

  private int execute(String line) {
    return Crypten.run(
        Arrays.stream(line.split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new));
  }
}
