package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.JsonParser;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Session;
import io.crypten4j.core.io.Shares;
import io.crypten4j.data.Preprocessing;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.gpu.internal.OpenClDevices;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.test.manual.Terminal.Command;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The command lines in the manual of release 0.1.0 run as they stand, and write what it promises.
 * Each test takes one page's lines in order. Those of {@code bench} are tested in its own module.
 */
@Tag("long")
@Timeout(600)
class ReleasedCommandsTest {
  private static final String[] COSTS = {"version", "rounds", "bytes", "dealer_bytes", "seconds"};
  private static final String TRAIN =
      "./crypten train --data clinic=clinic.csv --data lab=lab.csv --id id --label diagnosis";

  @TempDir Path folder;

  private final Deque<String> lines = new ArrayDeque<>();
  private Terminal terminal;
  private CommandInputs files;

  /** The test's name is that of its page, if it has one. */
  @BeforeEach
  void openThePage(TestInfo test) {
    terminal = new Terminal(folder);
    files = new CommandInputs(folder);
    String name = test.getTestMethod().orElseThrow().getName();
    Page.ofRelease("0.1.0").stream()
        .filter(page -> testOf(page).equalsIgnoreCase(name))
        .forEach(page -> lines.addAll(linesOf(page)));
  }

  @AfterEach
  void noLineIsLeft() {
    terminal.close();
    assertThat(lines).as("the lines that did not run").isEmpty();
  }

  private static String testOf(Page page) {
    return page.name().replace("-", "").toLowerCase(Locale.ROOT);
  }

  private static List<String> linesOf(Page page) {
    return page.commands().stream().filter(line -> !line.startsWith("./crypten bench")).toList();
  }

  @Test
  void everyPageHasItsTest() {
    assertThat(
            Page.ofRelease("0.1.0").stream()
                .filter(page -> !linesOf(page).isEmpty())
                .map(ReleasedCommandsTest::testOf))
        .hasSize(9)
        .isSubsetOf(
            Stream.of(getClass().getDeclaredMethods())
                .map(test -> test.getName().toLowerCase(Locale.ROOT))
                .toList());
  }

  @Test
  void readme() throws Exception {
    assertThat(terminal.run(lines.remove())).containsPattern("in secret: +accuracy 0\\.9");
  }

  @Test
  void commandLine() throws Exception {
    files.writeTables();
    terminal.run(lines.remove());
    assertTrained("result");

    terminal.run(lines.remove());
    assertThat(Files.readAllLines(folder.resolve("scores/predictions.csv")))
        .containsExactly("id,prediction", "q1,well", "q2,ill", "q3,ill");

    files.writeModel(List.of("ids", "mask"), "ids.npy", "mask.npy");
    terminal.run(lines.remove());
    assertInferred("DIR");

    // The page's commands stand alone, so this one does not find a model in its folder.
    Files.move(folder.resolve("result"), folder.resolve("trained"));
    files.writeAmounts();
    terminal.run(lines.remove());
    assertCounted("result");

    LoopbackCluster.create(List.of("a", "b"), "notary").writeTo(folder);
    Command dealer =
        terminal.start(
            lines
                .remove()
                .replaceAll("[\\[\\]]", "")
                .replace("FILE", "notary.key")
                .replace("SECONDS", "300")
                .replace("NAME", "cpu"));
    String stats =
        "./crypten stats --cluster cluster.conf --as @ --key @.key --job job-17 --timeout 300 --data @=@.csv --id id --column amount --out at-@";
    succeed(
        dealer, terminal.start(stats.replace("@", "a")), terminal.start(stats.replace("@", "b")));
    assertCounted("at-a");
    assertCounted("at-b");
  }

  @Test
  void deploy() throws Exception {
    for (String member : List.of("clinic", "lab", "notary")) {
      assertThat(terminal.run(lines.remove()))
          .contains(
              MemberKey.read(folder.resolve(member + ".key")).name(),
              Cluster.read(folder.resolve(member + ".card")).member(member).fingerprint());
    }
    terminal.run(lines.remove());
    Cluster cluster = Cluster.read(folder.resolve("cluster.conf"));
    assertThat(cluster.members().stream().map(Member::address))
        .containsExactly("clinic.example:7000", "lab.example:7000", "notary.example:7000");
    assertThat(cluster.dealer()).contains("notary");

    files.moveHere("cluster.conf");
    files.writeTables();
    Command dealer = terminal.start(lines.remove());
    for (Command party : List.of(terminal.start(lines.remove()), terminal.start(lines.remove()))) {
      assertThat(party.succeed()).contains("accuracy 1.000");
    }
    dealer.succeed();
    assertTrained("result");
  }

  @Test
  void gpu() throws Exception {
    String line = lines.remove();
    assumeFalse(new OpenClDevices().devices().isEmpty(), "there is no OpenCL device");
    files.writeModel(List.of("image"), "image.npy");
    terminal.run(line);
    assertInferred("out");
  }

  @Test
  void inspector() throws Exception {
    files.writeModel(List.of("image"), "image.npy");
    URI page = URI.create(terminal.start(lines.remove()).await("inspector: open "));
    assertThat(page).hasHost("127.0.0.1");
    assertThat(
            HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(page).build(), BodyHandlers.ofString())
                .body())
        .containsIgnoringCase("<html");
  }

  @Test
  void models() throws Exception {
    files.writeModel(List.of("x"), "x.npy");
    terminal.run(lines.remove());
    assertInferred("result");
  }

  @Test
  void roster() throws Exception {
    Cluster.of(
            Stream.of("vendor", "auditor", "notary")
                .map(
                    name ->
                        Member.at(
                            name,
                            name + ".example:7000",
                            name.equals("notary"),
                            MemberKey.generate(name).certificate()))
                .toList())
        .write(folder.resolve("cluster.conf"));
    terminal.run(lines.remove());
    terminal.run(lines.remove());
    Roster roster = Roster.read(folder.resolve("roster.conf"));
    assertThat(roster.servers().stream().map(name -> name + "=" + roster.server(name).port()))
        .containsExactly("vendor=7100", "auditor=7100");
    assertThat(roster.client("ward"))
        .isEqualTo(ClientCard.read(folder.resolve("ward.card")))
        .isEqualTo(ClientCard.of(MemberKey.read(folder.resolve("ward.key"))));
  }

  @Test
  void serving() throws Exception {
    files.writeModel(List.of("x"), "image.npy");
    Command trial = terminal.start(lines.remove());
    trial.await("serving the terms ");
    terminal.run(lines.remove());
    files.assertOutputIn("answer");
    trial.interrupt();

    LoopbackRoster members =
        LoopbackRoster.create(List.of("vendor", "auditor"), "notary", List.of("ward"));
    members.writeTo(folder);
    Command vendor = terminal.start(lines.remove());
    Command auditor = terminal.start(lines.remove());
    Command notary = terminal.start(lines.remove());
    terminal.run(
        "./crypten query --roster roster.conf --as ward --key ward.key --job job --timeout 300 --input x=image.npy --out far --terms %s --code %s"
            .formatted(vendor.await("serving the terms "), auditor.await("running the code ")));
    files.assertOutputIn("far");
    auditor.interrupt();
    succeed(vendor, notary);
  }

  @Test
  void training() throws Exception {
    terminal.run(lines.remove());
    Command dealer = terminal.start(lines.remove());
    Stage.together(() -> multiplyAs("images"), () -> multiplyAs("labels"));
    dealer.succeed();
  }

  private void multiplyAs(String party) {
    Cluster cluster = Cluster.read(folder.resolve("keys/cluster.conf"));
    try (Session mpc =
        Session.connect(cluster, MemberKey.read(folder.resolve("keys/" + party + ".key")), "job")) {
      Tensor x = Tensor.secret(mpc.party("images"), () -> Tensor.of(1.5));
      assertThat(x.mul(x).reveal().item()).isCloseTo(2.25, within(1e-3));
    }
  }

  @Test
  void theOtherFlagsOfTrainAndPredict() throws Exception {
    files.writeTables();
    String train =
        TRAIN
            + " --out result --hidden 16,16 --epochs 40 --holdout 0.25 --seed 1 --reveal-matches --protocol simulate --max-gigabytes 1 --device cpu";
    terminal.run(train + " --report report.html --rtt-ms 80 --mbit 50");
    Summary summary = Summary.read(folder.resolve("result/summary.json"));
    assertThat(List.of(summary.epochs(), summary.score().heldOutRows())).containsExactly(40, 15);
    assertThat(folder.resolve("report.html")).isNotEmptyFile();

    assertThat(terminal.run(train + " --resume --reveal-model-to clinic")).contains("epoch 40");
    assertThat(folder.resolve("result/lab/model-columns.json")).content().contains("marker");
    // The age, the two sites and the marker give a score for ill, and one for well.
    Tensor rows = Tensor.of(new double[][] {{31, 1, 0, 10.5}, {33, 1, 0, 21}});
    assertThat(
            OnnxModel.read(folder.resolve("result/model.onnx"))
                .forward(rows)
                .argmax(1)
                .plain()
                .toLongs())
        .containsExactly(1, 0);

    terminal.run(
        "./crypten predict --model result --data clinic=new-clinic.csv --data lab=new-lab.csv --id id --reveal-to lab --out scores --reveal-matches --protocol simulate");
    assertThat(Table.read(folder.resolve("scores/predictions.csv"), "id").text("prediction"))
        .containsExactly("well", "ill", "ill");
  }

  @Test
  void theOtherFlagsOfInferAndInspect() throws Exception {
    files.writeModel(List.of("x"), "x.npy");
    String flags =
        " --model model.onnx --input x=x.npy --public-model --parties 3 --fractional-bits 20 --rtt-ms 80 --mbit 50 --report ";
    terminal.run(
        "./crypten infer"
            + flags
            + "infer.html --protocol three-party --max-gigabytes 1 --device cpu --out result");
    assertInferred("result");
    terminal.run("./crypten inspect" + flags + "inspect.html");
    assertThat(List.of("infer.html", "inspect.html"))
        .allSatisfy(report -> assertThat(folder.resolve(report)).isNotEmptyFile());
    assertThat(terminal.run("./crypten infer --model model.onnx --list-disclosures"))
        .contains(CommandInputs.PUBLIC_CONSTANT);
  }

  @Test
  void theOtherFlagsOfServeAndInit() throws Exception {
    files.writeModel(List.of("x"), "x.npy");
    terminal
        .start(
            "./crypten serve --model model.onnx --range x=0:1 --out trial --max-values 100 --max-size 10 --queue 4 --batch 2 --per-client 2"
                + " --job trial --protocol two-party --fractional-bits 20 --max-gigabytes 1 --device cpu --timeout 300")
        .await("serving the terms ");
    terminal.run(
        "./crypten query --roster trial/roster.conf --as client --job trial --input x=x.npy --out answer");
    files.assertOutputIn("answer");

    terminal.run("./crypten init local clinic lab --out alone --no-dealer");
    assertThat(
            Cluster.read(folder.resolve("alone/cluster.conf")).members().stream().map(Member::name))
        .containsExactly("clinic", "lab");
  }

  private static void succeed(Command... commands) throws IOException, InterruptedException {
    for (Command command : commands) {
      command.succeed();
    }
  }

  private void assertTrained(String out) throws IOException {
    assertThat(files.summaryIn(out))
        .containsKeys(COSTS)
        .containsKeys("rows", "held_out_rows", "epochs", "accuracy");
    Summary summary = Summary.read(folder.resolve(out).resolve("summary.json"));
    assertThat(List.of(summary.rows(), summary.score().heldOutRows()))
        .containsExactly(CommandInputs.ROWS, CommandInputs.ROWS / 5);
    assertThat(summary.score().value()).isEqualTo(1);
    for (String party : Stage.PARTIES) {
      Path own = folder.resolve(out).resolve(party);
      assertThat(Preprocessing.read(own.resolve("preprocessing.json")).width()).isPositive();
      assertThat(Shares.describe(own.resolve("model.shares")).party()).isEqualTo(party);
      assertThat(own.resolve("checkpoints")).isDirectoryContaining("glob:**checkpoint-*.shares");
    }
  }

  private void assertInferred(String out) throws IOException {
    files.assertOutputIn(out);
    assertThat(files.summaryIn(out))
        .containsKeys(COSTS)
        .containsEntry("outputs", JsonParser.parseString("{\"output\": \"output.npy\"}"));
  }

  private void assertCounted(String out) throws IOException {
    assertThat(files.summaryIn(out)).containsKeys(COSTS);
    Statistics all = Statistics.read(folder.resolve(out).resolve("summary.json"));
    assertThat(
            new double[] {
              (double) all.count(), all.mean(), all.std(), all.min(), all.median(), all.max()
            })
        .containsExactly(new double[] {24, 12.5, Math.sqrt(50), 1, 12.5, 24}, within(1e-9));
  }
}
