package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.Crypten;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One training meets Ctrl-C, then a disk that takes no checkpoint, and still finishes. */
class InterruptedTrainingTest extends Processes {
  private static final String TRAIN =
      "train --data clinic=clinic.csv --data lab=lab.csv --id id --label diagnosis --out result"
          + " --hidden 64 --epochs 70 --resume";

  @Test
  void theLastCheckpointSurvivesAndNoChildRemains() throws Exception {
    for (String name : PARTIES) {
      try (InputStream in = Crypten.class.getResourceAsStream("demo/" + name + ".csv")) {
        Files.copy(in, folder.resolve(name + ".csv"));
      }
    }
    // A build that runs in the background may have inherited an ignored SIGINT.
    Child first = crypten(TRAIN, "env", "--default-signal=INT");
    List<ProcessHandle> members = membersOf(first);
    while (!hasSecondCheckpoint() && first.process().isAlive()) {
      Thread.sleep(1);
    }
    first.signal("INT");
    first.exits(130);
    assertThat(members).noneMatch(ProcessHandle::isAlive);
    Map<Path, byte[]> saved = checkpoints();

    Child full = crypten(TRAIN, "sh", "-c", "ulimit -f 24 && exec \"$@\"", "sh");
    members = membersOf(full);
    assertThat(full.exits(2)).contains("after epoch", "checkpoint", "File too large");
    assertThat(members).noneMatch(ProcessHandle::isAlive);
    Map<Path, byte[]> kept = checkpoints();
    assertThat(kept).isNotEmpty();
    kept.forEach((file, bytes) -> assertThat(bytes).as("%s", file).isEqualTo(saved.get(file)));

    String epoch = full.log().replaceAll("(?s).*?(after epoch \\d+ of 70).*", "$1");
    assertThat(crypten(TRAIN).exits(0)).contains(epoch, "accuracy");
  }

  /** Or any later one, since old ones are deleted. */
  private boolean hasSecondCheckpoint() {
    String[] names = folder.resolve("result/lab/checkpoints").toFile().list();
    return Stream.ofNullable(names)
        .flatMap(Arrays::stream)
        .anyMatch(name -> name.matches("checkpoint-([2-9]|\\d\\d)\\.shares"));
  }

  private static List<ProcessHandle> membersOf(Child parent) throws Exception {
    while (parent.process().isAlive()) {
      List<ProcessHandle> members = parent.process().children().toList();
      if (members.size() == MEMBERS.size()) {
        return members;
      }
      Thread.sleep(20);
    }
    throw new AssertionError("it did not start its members: " + parent.log());
  }

  private Map<Path, byte[]> checkpoints() throws IOException {
    Map<Path, byte[]> contents = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder.resolve("result"))) {
      for (Path file :
          files.filter(f -> f.toString().matches(".*/checkpoint-\\d+\\.shares")).toList()) {
        contents.put(file, Files.readAllBytes(file));
      }
    }
    return contents;
  }
}
