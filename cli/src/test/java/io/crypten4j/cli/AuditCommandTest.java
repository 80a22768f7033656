package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.core.audit.AuditRecord;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands leave in their audit records. In a command line, @ is the folder. */
@Timeout(600)
class AuditCommandTest {
  private static final String PLACES = " --audit @/records --audit-key @/audit.key";
  private static final String TABLES = " --data a=@/a.csv --data b=@/b.csv --out @/out";
  private static final String STATS = "stats --column v" + TABLES;
  private static final String SIMULATE = " --protocol simulate";

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void writeFiles() throws IOException {
    shell = new Shell(folder);
    shell.writeTables();
  }

  private static List<Path> recordsIn(Path records, String member) {
    return Stream.of(Objects.requireNonNullElse(records.toFile().list(), new String[0]))
        .filter(name -> name.contains("-" + member + "-"))
        .map(records::resolve)
        .toList();
  }

  private Path record(String member) {
    List<Path> found = recordsIn(folder.resolve("records"), member);
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  private String shown(String member) {
    return shell.succeed("audit " + record(member)).out();
  }

  @Test
  void aRunIsShownAndItsInputsAreChecked() throws IOException {
    Output run = shell.succeed(STATS + SIMULATE + PLACES + " --job q3 --insecure-min-amounts 5");
    Path record = record("a");

    assertThat(run.err()).contains("the audit record is " + record);
    assertThat(shell.succeed("audit" + PLACES).out().lines()).containsExactly(record.toString());
    assertThat(shown("a"))
        .contains(
            "a started stats, with release " + new Version().getVersion()[0].split(" ", -1)[1],
            "--job = q3",
            "agreed: insecure-min-amounts = 5",
            "reveal to a, b, bool [5]: a step of the search",
            "(47 times",
            "exit status 0")
        .doesNotContain("--column", "--data", "a.csv", "no end");
    assertThat(shell.succeed("audit " + record + " @/b.csv" + PLACES).out())
        .contains("is the input 'table of b'");
    assertThat(shell.succeed("audit --reveal-key " + record + PLACES).out())
        .matches("[0-9a-f]{64}\\R");

    Files.writeString(folder.resolve("b.csv"), "r99,1\n", StandardOpenOption.APPEND);
    shell.assertRefused(
        "audit " + record + " @/a.csv @/b.csv" + PLACES,
        "no input of that run had the bytes of " + folder.resolve("b.csv"));
    Files.writeString(record, "{\"time\":\n", StandardOpenOption.APPEND);
    shell.assertRefused("audit " + record, "is damaged in line");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "train --id id --label y --holdout 7" + TABLES,
        STATS + " --no-such-flag",
        "infer",
        "generate --tokens 0",
        "serve",
        "regress",
        "overlap",
        "predict"
      })
  void aRefusedCommandLeavesARecord(String command) {
    String line = command.replaceFirst("^\\w+", "$0" + PLACES);
    assertThat(shell.run(line).status()).isEqualTo(2);

    assertThat(shown("local")).contains("started " + command.split(" ", -1)[0], "exit status 2");
  }

  @Test
  void aDamagedRecordOrKeyIsReadOrRefused() throws IOException {
    shell.run("stats" + PLACES);
    Path record = record("local");
    Path key = folder.resolve("audit.key");
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 300; round++) {
      Path file = round % 4 == 0 ? key : record;
      byte[] whole = Files.readAllBytes(file);
      byte[] bytes =
          Arrays.copyOf(whole, round % 3 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      bytes[random.nextInt(bytes.length)] =
          (byte)
              (random.nextBoolean()
                  ? random.nextInt(256)
                  : "{}[]\":,\\\n".charAt(random.nextInt(9)));
      Files.write(file, bytes);
      try {
        assertThat(AuditView.of(record)).isNotEmpty();
        assertThat(AuditKey.read(key).inputNames(record, bytes)).isEmpty();
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageContaining(folder.toString());
        refused++;
      }
      Files.write(file, whole);
    }
    assertThat(refused).isBetween(100, 299);
  }

  @Test
  void helpLeavesNoneAndAPlaceThatCannotBeWrittenIsRefused() {
    shell.succeed("train --help" + PLACES);
    assertThat(folder.resolve("records")).doesNotExist();

    shell.assertRefused(
        STATS + SIMULATE + " --audit @/a.csv/records --audit-key @/audit.key",
        "cannot keep audit records in");
    assertThat(folder.resolve("out/summary.json")).doesNotExist();
  }

  @Test
  @Tag("long")
  void localMembersLeaveARecordEachAndAResumedRunNewOnes() {
    String train =
        "train --id id --label y --hidden 0 --epochs 1 --categorical v" + TABLES + PLACES;
    shell.succeed(train);
    Path first = record("a");

    assertThat(shown("a"))
        .contains("--label = y", "the scores on the held-out rows", "save to a, b", "'table of a'")
        .doesNotContain("'table of b'", "categorical");
    assertThat(shown("dealer"))
        .contains("session of a, b, dealer, job job", "party b has the fingerprint")
        .doesNotContain("input", "reveal");
    // The members' TLS keys are gone by now.
    shell.succeed("audit " + record("b") + " @/b.csv" + PLACES);

    List<String> before = AuditRecord.readLines(first);
    shell.succeed(train + " --resume");
    assertThat(recordsIn(folder.resolve("records"), "a")).hasSize(2);
    assertThat(AuditRecord.readLines(first)).isEqualTo(before);
  }

  @Test
  @Tag("long")
  void aBadFileIsRecordedAtEveryMemberWithoutItsError() throws IOException {
    LoopbackCluster.create(List.of("a", "b"), "dealer").writeTo(folder);
    Files.writeString(folder.resolve("b.csv"), "r99,1,too many\n", StandardOpenOption.APPEND);
    String member = STATS + PLACES + " --cluster @/cluster.conf --as ";

    assertThat(shell.together(member + "a", member + "b", member + "dealer"))
        .containsExactly(3, 2, 3);

    assertThat(shown("b"))
        .contains("exit status 2", "input 'table of b' has the keyed hash", "party a has")
        .doesNotContain("line", "cells");
    assertThat(shown("a")).contains("exit status 3").doesNotContain("reveal");
    assertThat(shown("dealer")).contains("exit status 3");
  }

  @Test
  @Tag("long")
  void aModelsExternalWeightsAreInputsToo() throws IOException {
    shell.writeModel(1);
    ModelProto.Builder model =
        ModelProto.parseFrom(Files.readAllBytes(folder.resolve("m.onnx"))).toBuilder();
    TensorProto.Builder weight = model.getGraphBuilder().getInitializerBuilder(0);
    Files.write(folder.resolve("weights.bin"), weight.getRawData().toByteArray());
    weight
        .clearRawData()
        .setDataLocation(1)
        .addExternalDataBuilder()
        .setKey("location")
        .setValue("weights.bin");
    Files.write(folder.resolve("m.onnx"), model.build().toByteArray());

    shell.succeed("infer --model @/m.onnx --input input=@/x.npy --out @/out" + SIMULATE + PLACES);

    assertThat(
            shell
                .succeed("audit " + record("owner") + " @/m.onnx @/weights.bin @/x.npy" + PLACES)
                .out())
        .contains("'model'", "'external data 1'", "'input input'");
    assertThat(shown("owner")).contains("reveal to client, real [1, 2]: an output of the model");
  }

  @Test
  @Tag("long")
  @DisabledOnOs(OS.WINDOWS)
  void aServiceWithoutAHomeRecordsEachAnswerAndItsInterruption() throws Exception {
    Process service = serveAndAskTwice(folder.resolve("a.csv/no-home"));
    service.toHandle().destroy();
    service.waitFor();

    Path records = folder.resolve("trial/audit");
    assertThat(shell.succeed("audit " + recordsIn(records, "owner").get(0)).out())
        .contains(
            "input 'model'",
            "client client has the fingerprint",
            "stopped by a signal",
            "session finished")
        .containsPattern("answer to client, real \\[1, 2].*2 times");
    assertThat(shell.succeed("audit " + recordsIn(records, "dealer").get(0)).out())
        .contains("session of owner, helper, dealer");
    assertThat(recordsIn(folder.resolve("records"), "client"))
        .hasSize(2)
        .allSatisfy(
            record ->
                assertThat(shell.succeed("audit " + record).out())
                    .contains(
                        "query from client to owner, helper, real [1, 2]",
                        "answer to client, real [1, 2]",
                        "agreed: terms",
                        "input 'input input'"));
  }

  @Test
  @Tag("long")
  void aKilledServiceHasRecordedEveryAnswer() throws Exception {
    serveAndAskTwice(folder.resolve("state")).destroyForcibly().waitFor();

    for (String server : List.of("owner", "helper")) {
      assertThat(
              shell
                  .succeed(
                      "audit " + recordsIn(folder.resolve("state/crypten4j/audit"), server).get(0))
                  .out())
          .containsPattern("answer to client, real \\[1, 2].*2 times")
          .contains("The record has no end");
    }
  }

  @Test
  @Tag("long")
  @EnabledOnOs(OS.LINUX)
  void aHomeThatTheLocaleCannotSpellFailsNoRun() throws Exception {
    String script =
        """
        export LC_ALL=C HOME="$PWD/$(printf 'j\\303\\266rg')"
        unset XDG_STATE_HOME
        exec "$1" -Duser.home="$HOME" -Xmx256m -XX:TieredStopAtLevel=1 -cp "$2" "$3" \\
          stats --column v --data a=a.csv --data b=b.csv --out out --protocol simulate
        """;
    Process run =
        new ProcessBuilder(
                "sh",
                "-c",
                script,
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                System.getProperty("java.class.path"),
                Crypten.class.getName())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();

    assertThat(run.inputReader().lines().toList())
        .anyMatch(line -> line.startsWith("note: the audit record is "));
    assertThat(run.waitFor()).isZero();
  }

  private Process serveAndAskTwice(Path state) throws IOException {
    shell.writeModel(1);
    ProcessBuilder command =
        ServeProcess.command(
            List.of(
                "--model=" + folder.resolve("m.onnx"),
                "--range=-9:9",
                "--out=" + folder.resolve("trial")));
    command.environment().put("XDG_STATE_HOME", state.toString());
    Process service = command.start();
    try {
      assertThat(
              service
                  .inputReader()
                  .lines()
                  .filter(line -> line.startsWith("serving the terms"))
                  .findFirst())
          .isPresent();
      for (int i = 0; i < 2; i++) {
        shell.succeed(
            "query --roster @/trial/roster.conf --as client --input input=@/x.npy --out @/out"
                + PLACES);
      }
      return service;
    } catch (RuntimeException | AssertionError e) {
      service.destroyForcibly();
      throw e;
    }
  }
}
