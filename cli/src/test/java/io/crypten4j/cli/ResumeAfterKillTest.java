package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.data.Summary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each member is a process, and one after another dies without warning. */
@Tag("long")
@Timeout(900)
class ResumeAfterKillTest {
  private static final List<String> PARTIES = List.of("clinic", "lab");

  @TempDir Path folder;
  private final Map<String, Process> members = new LinkedHashMap<>();

  @AfterEach
  void endMembers() {
    members.values().forEach(Process::destroyForcibly);
  }

  @Test
  void survivesTheDeathOfAPartyAndThenOfTheDealer() throws Exception {
    for (String name : PARTIES) {
      try (InputStream in = DemoCommand.class.getResourceAsStream("demo/" + name + ".csv")) {
        Files.copy(in, folder.resolve(name + ".csv"));
      }
    }
    LoopbackCluster.create(PARTIES, "dealer").writeTo(folder);

    start();
    killAfterCheckpoint("lab", 2);
    assertThat(folder.resolve("clinic.log")).content().contains("starts afresh");

    start();
    killAfterCheckpoint("dealer", newestCheckpoint() + 3);
    int first = resumedFrom();
    assertThat(first).isPositive();

    start();
    for (Process member : members.values()) {
      assertThat(member.waitFor()).isZero();
    }
    assertThat(resumedFrom()).isGreaterThan(first).isLessThan(40);
    assertThat(Summary.read(folder.resolve("at-lab/summary.json")).score().value())
        .isGreaterThan(0.93);
  }

  private void start() throws IOException {
    for (String name : List.of("clinic", "lab", "dealer")) {
      String line =
          "train --cluster cluster.conf --as @ --data @=@.csv --out at-@ --id id --label diagnosis"
              + " --epochs 40 --resume";
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx256m",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Crypten.class.getName()));
      command.addAll(List.of(line.replace("@", name).split(" ")));
      members.put(
          name,
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve(name + ".log").toFile())
              .start());
    }
  }

  private void killAfterCheckpoint(String victim, int number) throws InterruptedException {
    while (newestCheckpoint() < number && members.get("lab").isAlive()) {
      Thread.sleep(1);
    }
    members.get(victim).destroyForcibly();
    for (Map.Entry<String, Process> member : members.entrySet()) {
      int status = member.getValue().waitFor();
      if (!member.getKey().equals(victim)) {
        assertThat(status).as(member.getKey()).isEqualTo(3);
      }
    }
  }

  /** Old ones are deleted, so a wait for one particular file could miss it. */
  private int newestCheckpoint() {
    String[] names = folder.resolve("at-lab/lab/checkpoints").toFile().list();
    return Stream.ofNullable(names)
        .flatMap(Arrays::stream)
        .filter(name -> name.matches("checkpoint-\\d+\\.shares"))
        .mapToInt(name -> Integer.parseInt(name.replaceAll("\\D", "")))
        .max()
        .orElse(0);
  }

  private int resumedFrom() throws IOException {
    String log = Files.readString(folder.resolve("clinic.log"));
    Matcher note = Pattern.compile("after epoch (\\d+) of 40").matcher(log);
    assertThat(note.find()).as(log).isTrue();
    return Integer.parseInt(note.group(1));
  }
}
