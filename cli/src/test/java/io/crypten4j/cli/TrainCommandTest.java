package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Tests train, and predict, demo and dealer with it. In a command line, @ stands for the folder.
 */
@Timeout(900)
class TrainCommandTest {
  private static final String COLUMNS = " --id id --label diagnosis";
  private static final String LOCAL =
      "train --data clinic=@/clinic.csv --data lab=@/lab.csv --out @/out" + COLUMNS;
  private static final String MEMBER = "train --cluster @/cluster.conf --as ";
  private static final String CLINIC =
      MEMBER + "clinic --data clinic=@/clinic.csv --out @/at-clinic" + COLUMNS;
  private static final String LAB = MEMBER + "lab --data lab=@/lab.csv --out @/at-lab" + COLUMNS;
  private static final String PREDICT =
      "predict --data clinic=@/clinic.csv --data lab=@/lab.csv --id id";

  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    for (String name : List.of("clinic.csv", "lab.csv")) {
      try (InputStream in = DemoCommand.class.getResourceAsStream("demo/" + name)) {
        Files.copy(in, folder.resolve(name));
      }
    }
    LoopbackCluster.create(List.of("clinic", "lab"), "dealer").writeTo(folder);
  }

  @Test
  @Tag("long")
  void trainsAsThreeProcesses() throws IOException {
    Output output = run(LOCAL + " --epochs 4 --hidden 16 --resume --reveal-model-to lab");
    assertThat(output.status()).as(output.err()).isZero();
    assertThat(output.out()).containsOnlyOnce("on 114 held-out rows");
    JsonObject summary =
        JsonParser.parseString(Files.readString(folder.resolve("out/summary.json")))
            .getAsJsonObject();
    assertThat(summary.get("rows").getAsInt()).isEqualTo(569);
    assertThat(summary.get("accuracy").getAsDouble()).isBetween(0.9, 1.0);
    assertThat(List.of("rounds", "bytes", "seconds"))
        .allMatch(key -> summary.get(key).getAsDouble() > 0);
    assertThat(folder.resolve("out/clinic/preprocessing.json")).content().contains("malignant");
    assertThat(folder.resolve("out/lab/preprocessing.json"))
        .content()
        .contains("mean_radius")
        .doesNotContain("malignant");
    assertThat(output.err()).containsOnlyOnce("starts afresh").containsOnlyOnce("means and scales");
    assertThat(folder.resolve("out/model.onnx")).isNotEmptyFile();

    output = run(PREDICT + " --model @/out --reveal-to clinic --out @/new");
    assertThat(output.status()).as(output.err()).isZero();
    assertRight(folder.resolve("new/predictions.csv"));
  }

  @Test
  @Tag("long")
  void poolsRowsAndPredictsForOneOwner() throws IOException {
    List<String> all = Files.readAllLines(folder.resolve("clinic.csv"));
    Files.write(folder.resolve("north.csv"), all.subList(0, 200));
    all.subList(1, 200).clear();
    Files.write(folder.resolve("south.csv"), all);
    Output output =
        run("train --data n=@/north.csv --data s=@/south.csv --out @/out --epochs 6" + COLUMNS);
    assertThat(output.status()).as(output.err()).isZero();
    assertThat(Summary.read(folder.resolve("out/summary.json")).rows()).isEqualTo(569);

    output =
        run(
            "predict --data n=@/north.csv --data s=@/clinic.csv --id id --model @/out --reveal-to s --out @/new");
    assertThat(output.status()).as(output.err()).isZero();
    List<String> truth = Table.read(folder.resolve("clinic.csv"), "id").text("diagnosis");
    List<String> found = Table.read(folder.resolve("new/predictions.csv"), "id").text("prediction");
    // Always saying benign gets 357 right.
    assertThat(IntStream.range(0, 569).filter(row -> found.get(row).equals(truth.get(row))).count())
        .isGreaterThan(420);
  }

  @Test
  @Tag("long")
  void trainsOnMatchedIds() throws IOException {
    List<String> lab = Files.readAllLines(folder.resolve("lab.csv")).subList(0, 501);
    Collections.reverse(lab.subList(1, 501));
    Files.write(folder.resolve("lab.csv"), lab);
    Output output = run(LOCAL + " --epochs 4 --reveal-matches");
    assertThat(output.status()).as(output.err()).isZero();
    Summary summary = Summary.read(folder.resolve("out/summary.json"));
    assertThat(summary.rows()).isEqualTo(500);
    assertThat(summary.score().value()).isGreaterThan(0.88);
  }

  @Test
  @Tag("long")
  void trainsWithoutADealer() throws IOException {
    // A third owner takes the lab's last ten columns.
    List<String> lab = Files.readAllLines(folder.resolve("lab.csv"));
    Files.write(
        folder.resolve("first.csv"),
        lab.stream().map(row -> row.replaceAll("(,[^,]*){10}$", "")).toList());
    Files.write(
        folder.resolve("last.csv"),
        lab.stream().map(row -> row.replaceFirst("(,[^,]*){11}", "")).toList());
    String three =
        "train --data clinic=@/clinic.csv --data lab=@/first.csv --data imaging=@/last.csv --out @/out"
            + COLUMNS;
    for (String line :
        List.of(three + " --protocol three-party", LOCAL + " --protocol two-party")) {
      Output output = run(line + " --epochs 4");
      assertThat(output.status()).as(output.err()).isZero();
      assertThat(Summary.read(folder.resolve("out/summary.json")).score().value())
          .isGreaterThanOrEqualTo(0.93);
    }
    Output refused = run(LOCAL + " --protocol two-party --hidden 64 --max-gigabytes 1");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("1 GB", "this training would take about");
  }

  @Test
  @Tag("long")
  void trainsAndPredictsWherePartiesMayCheat() throws IOException {
    String flags = " --protocol spdz2k";
    Output trained = run(LOCAL + flags + " --epochs 4");
    assertThat(trained.status()).as(trained.err()).isZero();
    assertThat(Summary.read(folder.resolve("out/summary.json")).score().value())
        .isGreaterThanOrEqualTo(0.93);
    String predict =
        "predict --model @/out --data clinic=@/clinic.csv --data lab=@/lab.csv --id id --reveal-to clinic --out @/scores";
    Output predicted = run(predict + flags);
    assertThat(predicted.status()).as(predicted.err()).isZero();
    assertThat(Files.readAllLines(folder.resolve("scores/predictions.csv")))
        .hasSameSizeAs(Files.readAllLines(folder.resolve("lab.csv")));
    Output refused = run(LOCAL + flags + " --reveal-matches");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("spdz2k cannot protect a private join");
  }

  @Test
  @Tag("long")
  void theDemoGainsFromTheLabsColumns() {
    Output output = run("demo");
    assertThat(output.status()).as(output.err()).isZero();
    List<Double> scores =
        Pattern.compile("accuracy ([01]\\.\\d+)")
            .matcher(output.out())
            .results()
            .map(match -> Double.valueOf(match.group(1)))
            .toList();
    assertThat(scores).hasSize(2);
    assertThat(scores.get(0)).isBetween(0.7, 0.92);
    assertThat(scores.get(1)).isGreaterThanOrEqualTo(0.96);
    assertThat(output.out())
        .contains("What each member got to see", "30 columns in secret", "CC BY 4.0");
    assertThat(
            Pattern.compile("took (\\d+) rounds")
                .matcher(output.out())
                .results()
                .map(match -> Integer.valueOf(match.group(1))))
        .singleElement()
        .matches(rounds -> rounds < 2000);
  }

  @Test
  void runsAsSeparateMembers() {
    assertThat(
            together(
                LAB + " --epochs 2",
                "dealer --cluster @/cluster.conf --once",
                CLINIC + " --epochs 2"))
        .containsExactly(0, 0, 0);
    assertThat(Summary.read(folder.resolve("at-lab/summary.json")).score())
        .isEqualTo(Summary.read(folder.resolve("at-clinic/summary.json")).score());
    assertThat(folder.resolve("at-lab").toFile().list())
        .containsExactlyInAnyOrder("lab", "summary.json");

    String member = PREDICT + " --cluster @/cluster.conf --as ";
    String clinic = member + "clinic --model @/at-clinic --out @/at-clinic --reveal-to ";
    String lab = member + "lab --model @/at-lab --out @/at-lab --reveal-to lab";
    assertThat(together(clinic + "clinic", lab, member + "dealer")).containsExactly(2, 2, 3);
    assertThat(folder.resolve("at-lab/predictions.csv")).doesNotExist();
    assertThat(together(clinic + "lab", lab, member + "dealer")).containsExactly(0, 0, 0);
    assertThat(folder.resolve("at-clinic/predictions.csv")).doesNotExist();
    assertRight(folder.resolve("at-lab/predictions.csv"));
  }

  @Test
  void onePartyAloneCannotRevealTheModel() {
    assertThat(together(CLINIC + " --reveal-model-to clinic", LAB, MEMBER + "dealer"))
        .containsExactly(2, 2, 3);
    assertThat(folder.resolve("at-clinic")).isEmptyDirectory();
  }

  @Test
  @Timeout(110)
  void aBadFlagEndsEveryMember() {
    assertThat(together(CLINIC, LAB + " --holdout 2", MEMBER + "dealer")).containsExactly(3, 2, 3);
  }

  @Test
  void aBadFileEndsEveryMember() throws IOException {
    Files.writeString(folder.resolve("lab.csv"), "id,x\nP0001,1,2\n");
    assertThat(together(CLINIC, LAB, MEMBER + "dealer")).containsExactly(3, 2, 3);
    assertThat(folder.resolve("at-clinic")).isEmptyDirectory();
  }

  @Test
  void flagsThatDifferAreBadInputAtBothParties() {
    assertThat(together(CLINIC + " --seed 4", LAB, MEMBER + "dealer")).containsExactly(2, 2, 3);
  }

  @Test
  void aDealerForOneJobDoesNotWaitForEver() {
    Output output = run(MEMBER + "dealer --timeout 0.2");
    assertThat(output.status()).isEqualTo(3);
    assertThat(output.err()).contains("clinic and lab did not all connect");
  }

  @Test
  void simulatesInOneProcess() {
    Output output = run(LOCAL + " --protocol simulate --hidden 0 --epochs 3");
    assertThat(output.err()).contains("nothing is private");
    assertThat(Summary.read(folder.resolve("out/summary.json")).score().value()).isGreaterThan(0.9);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "train|needs --id",
        "train --data a=@/lab.csv --out @/out" + COLUMNS + "|two or more owners",
        LOCAL + " --data other.csv|expected NAME=FILE",
        LOCAL + " --data lab=x.csv|names lab twice",
        LOCAL + " --data ../up=x.csv|cannot name a member",
        LOCAL + " --holdout 1|holdout is 1.0",
        LOCAL + " --protocol magic|--protocol",
        "train --data a=a.csv --data b=b.csv --out @/lab.csv" + COLUMNS + "|expected a folder",
        LOCAL + " --reveal-model-to bank|the parties are clinic, lab",
        PREDICT + " --model @/none --reveal-to lab --out @/out|--model is",
        PREDICT + " --model @ --out @/out|needs --reveal-to",
        PREDICT + " --model @ --reveal-to bank --out @/out|--reveal-to names bank",
        MEMBER
            + "lab --timeout 0.2 --data clinic=@/clinic.csv --out @/out"
            + COLUMNS
            + "|needs --data lab=FILE",
        LAB + " --protocol simulate|leave out --cluster",
        "dealer --cluster @/cluster.conf --key @/lab.key|is the key of lab"
      })
  void refusesBadArguments(String line, String message) {
    Output output = run(line);
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains(message);
    assertThat(output.err().lines()).hasSizeLessThanOrEqualTo(2);
  }

  private void assertRight(Path file) {
    Table truth = Table.read(folder.resolve("clinic.csv"), "id");
    Table predicted = Table.read(file, "id");
    assertThat(predicted.text("id")).isEqualTo(truth.text("id"));
    List<String> expected = truth.text("diagnosis");
    List<String> found = predicted.text("prediction");
    assertThat(
            IntStream.range(0, 569).filter(row -> found.get(row).equals(expected.get(row))).count())
        .isGreaterThan(520);
  }

  private Output run(String line) {
    return Output.of(() -> execute(line));
  }

  /** Runs each command in a thread, and gives their exit statuses. */
  private List<Integer> together(String... lines) {
    List<CompletableFuture<Integer>> members = new ArrayList<>();
    for (String line : lines) {
      members.add(
          CompletableFuture.supplyAsync(() -> execute(line), task -> new Thread(task).start()));
    }
    return members.stream().map(CompletableFuture::join).toList();
  }

  private int execute(String line) {
    return Crypten.run(
        Arrays.stream(line.split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new));
  }
}
