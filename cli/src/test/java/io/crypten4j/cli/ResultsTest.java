package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.LocalService;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No command loses a file. In a command line, @ is the folder. */
@Timeout(600)
@DisabledOnOs(OS.WINDOWS)
@Tag("long")
class ResultsTest {
  private static final String SIMULATE = " --protocol simulate";
  private static final String TABLES = " --data a=@/a.csv --data b=@/b.csv --out @/out";
  private static final String TRAIN = "train --id id --label y --hidden 0 --epochs 1" + TABLES;
  private static final String PREDICT = "predict --id id --model @/out --reveal-to a" + TABLES;
  private static final String STATS = "stats --column v" + TABLES;
  private static final String MODEL = " --model @/m.onnx --input input=@/x.npy";
  private static final String INFER = "infer --out @/out" + MODEL;

  @TempDir Path folder;
  private Shell shell;
  private Path out;

  @BeforeEach
  void writeFiles() throws IOException {
    shell = new Shell(folder);
    shell.writeTables();
    shell.writeModel(1);
    out = folder.resolve("out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {STATS, INFER + " --report @/out/r.html", TRAIN + " --report @/out/r.html"})
  void anEarlierRunIsKeptWholeAndAllIsPrivate(String command) throws IOException {
    shell.succeed(command + SIMULATE);
    Map<String, String> first = contents(out);
    assertThat(shell.succeed(command + SIMULATE).err()).contains("earlier-1");
    assertThat(contents(out.resolve("earlier-1"))).isEqualTo(first);
    assertThat(contents(out)).hasSize(2 * first.size()).containsKeys("summary.json");
    try (Stream<Path> all = Files.walk(out)) {
      for (Path path : all.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .as("%s", path)
            .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
      }
    }
  }

  @Test
  void aModelStaysWholeWhateverIsWrittenBesideIt() throws IOException {
    shell.succeed(TRAIN + SIMULATE);
    Map<String, String> model = contents(out);
    for (String command : List.of(PREDICT, STATS, INFER, PREDICT, STATS, INFER)) {
      shell.succeed(command + SIMULATE);
    }
    assertThat(contents(out))
        .containsAllEntriesOf(model)
        .containsKeys("predictions.csv", "earlier-1/predictions.csv")
        .containsKeys("stats-summary.json", "earlier-2/stats-summary.json")
        .containsKeys("output.npy", "earlier-3/output.npy", "earlier-3/infer-summary.json");
  }

  @Test
  void aRefusedRunChangesNothing() throws IOException {
    shell.succeed(TRAIN + SIMULATE);
    shell.succeed(INFER + SIMULATE);
    Map<String, String> before = contents(out);
    shell.writeModel(50_000);
    shell.assertRefused(INFER + SIMULATE, "overflow");
    shell.assertRefused(TRAIN + " --max-gigabytes 0.00001" + SIMULATE, "GB");
    assertThat(contents(out)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    STATS + ",b.csv,summary.json",
    PREDICT + ",b.csv,predictions.csv",
    TRAIN + ",a.csv,b/preprocessing.json",
    INFER + ",x.npy,output.npy",
    INFER + ",m.onnx,output.npy",
    INFER + ",m.onnx,summary.json",
    INFER + " --report @/out/r.html,x.npy,r.html",
    "inspect --report @/out/r.html" + MODEL + ",m.onnx,r.html"
  })
  void anInputInAResultsPlaceIsRefused(String command, String input, String result)
      throws IOException {
    Files.createDirectories(out.resolve("b"));
    Files.move(folder.resolve(input), out.resolve(result));
    Files.createSymbolicLink(folder.resolve(input), out.resolve(result));
    Map<String, String> before = contents(out);
    shell.assertRefused(command, "would take the place of the input " + folder.resolve(input));
    assertThat(contents(out)).isEqualTo(before);
  }

  @Test
  void aReportMayNotTakeAResultsName() {
    shell.assertRefused(TRAIN + " --report @/out/a/model.shares", "another name");
    shell.assertRefused(INFER + " --report @/out/output.npy" + SIMULATE, "another name");
  }

  @ParameterizedTest
  @ValueSource(strings = {TRAIN, PREDICT, STATS, INFER, STATS + " --cluster @/cluster.conf --as a"})
  @SuppressWarnings("try")
  void aFolderInUseIsRefused(String command) {
    LoopbackCluster.create(List.of("a", "b"), "dealer").writeTo(folder);
    try (ResultFolder.Lock lock = ResultFolder.open(out).lock()) {
      Shell.inThread(
              () -> {
                shell.assertRefused(command, out + " is in use by another run");
                return true;
              })
          .join();
    }
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void membersStartedByHandShareAFolder() throws IOException {
    LoopbackCluster.create(List.of("a", "b"), "dealer").writeTo(folder);
    for (String command : List.of(STATS, STATS, TRAIN, TRAIN, PREDICT)) {
      String member = command + " --cluster @/cluster.conf --as ";
      assertThat(shell.together(member + "a", member + "b", member + "dealer")).containsOnly(0);
    }
    assertThat(Statistics.read(out.resolve("earlier-2/summary.json")).count()).isEqualTo(48);
    assertThat(contents(out.resolve("earlier-3")))
        .containsKeys("summary.json", "a/model.shares", "b/model.shares");
    assertThat(out.toFile().list())
        .containsOnly(
            "a", "b", "summary.json", "predictions.csv", "earlier-1", "earlier-2", "earlier-3");
  }

  @Test
  void childProcessesShareAFolder() throws IOException {
    for (String command : List.of(INFER, STATS, TRAIN, PREDICT)) {
      shell.succeed(command);
    }
    assertThat(contents(out))
        .containsKeys("earlier-1/output.npy", "earlier-2/summary.json", "predictions.csv");
  }

  @Test
  @SuppressWarnings("try")
  void aQueryKeepsEarlierAnswersAndItsInput() throws IOException {
    LoopbackRoster local = LoopbackRoster.create(List.of("a", "b"), "dealer", List.of("client"));
    String query = "query --as client --out @/out --roster " + local.writeTo(folder);
    ServedModel model = ServedModel.of(folder.resolve("m.onnx")).withRange(new InputRange(-9, 9));
    try (LocalService service = LocalService.start(local, model, ServerOptions.forJob("job"))) {
      shell.succeed(query + " --input input=@/x.npy");
      Map<String, String> first = contents(out);
      shell.assertRefused(query + " --input input=@/out/output.npy", "the place of the input");
      shell.succeed(query + " --input input=@/x.npy");
      assertThat(contents(out.resolve("earlier-1"))).isEqualTo(first);
    }
    shell.assertRefused("serve --model @/m.onnx --range 0:1 --out @", "already exists");
  }

  private static Map<String, String> contents(Path root) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        contents.put(
            root.relativize(file).toString(), HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return contents;
  }
}
