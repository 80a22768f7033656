package io.crypten4j.cli.internal.startup;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** An archive takes seconds to make, so the tests share one, and those that spoil it come last. */
@Tag("long")
@Timeout(300)
@DisabledOnOs(OS.WINDOWS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClassArchiveTest {
  private static final String HEAP = "-Xmx256m";
  private static final String INFER = "infer --model m.onnx --input input=x.npy --out out";
  private static final String FROM_ARCHIVE = "cli.Crypten source: shared objects file";

  private static Installation tool;
  private static Path archive;

  @TempDir Path folder;

  @BeforeAll
  static void twoFirstCommandsAtOnceMakeOneArchive(@TempDir Path home) throws Exception {
    tool = Installation.in(home.resolve("tool"));
    for (Installation.Run run :
        List.of(tool.start(home, HEAP, "--version"), tool.start(home, HEAP, "--version"))) {
      assertThat(run.quietOutput()).matches("crypten \\S+\n");
    }
    assertThat(tool.archives()).hasSize(1);
    archive = tool.archives().get(0);
  }

  @Test
  @Order(1)
  void theLauncherAndEveryMemberUseIt() throws Exception {
    FileTime made = Files.getLastModifiedTime(archive);
    OnnxExport.write(new Linear(2, 2), Shape.of(1, 2), folder.resolve("m.onnx"));
    Npy.write(Tensor.full(Shape.of(1, 2), 1).plain(), folder.resolve("x.npy"));

    assertThat(sharingIn(HEAP, INFER)).containsExactly(true, true, true, true);
    assertThat(folder.resolve("out/output.npy")).exists();
    assertThat(Files.getLastModifiedTime(archive)).isEqualTo(made);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(archive)))
        .doesNotContain("w");
    assertThat(archive.resolveSibling("classes.draft")).doesNotExist();
  }

  @Test
  @Order(2)
  void aUsersOwnChoiceOfSharingWins() throws Exception {
    assertThat(sharingIn(HEAP + " -Xshare:auto", "--version")).containsExactly(false);
  }

  @Test
  @Order(2)
  void itStillFitsWhereTheHeapMakesWayForADevice() throws Exception {
    String flags = HEAP + " -XX:+PrintCommandLineFlags -Xlog:class+load";
    assertThat(tool.start(folder, flags, "dealer --device opencl --help").quietOutput())
        .contains("-XX:HeapBaseMinAddress=34359738368", "-XX:+UseCompressedOops", FROM_ARCHIVE);
    assertThat(tool.start(folder, flags, "dealer --device cpu --help").quietOutput())
        .doesNotContain("HeapBaseMinAddress");
  }

  @Test
  @Order(3)
  void aStaleOneIsIgnoredUntilItCanBeMadeAgain() throws Exception {
    Files.setLastModifiedTime(tool.ownJar(), FileTime.fromMillis(0));
    Path failed = markAsFailed();
    assertThat(sharingIn(HEAP, "--version")).containsExactly(false);

    Files.delete(failed);
    assertThat(sharingIn(HEAP, "--version")).containsExactly(true);
    assertThat(tool.archives()).containsExactly(archive);
  }

  @Test
  @Order(4)
  void aDamagedOrMissingOneIsHarmless() throws Exception {
    markAsFailed();
    Files.delete(archive);
    assertThat(sharingIn(HEAP, "--version")).containsExactly(false);

    Files.writeString(archive, "not an archive");
    assertThat(sharingIn(HEAP, "--version")).containsExactly(false);
  }

  private static Path markAsFailed() throws IOException {
    return Files.createFile(Path.of(archive.toString().replaceAll("\\.jsa$", ".failed")));
  }

  /** Runs a command, and says for each of its JVMs whether the main class came from an archive. */
  private List<Boolean> sharingIn(String jvmFlags, String line) throws Exception {
    Path logs = Files.createTempDirectory(folder, "logs");
    String logging = " -Xlog:class+load:file=" + logs.getFileName() + "/%p";
    assertThat(tool.start(folder, jvmFlags + logging, line).quietOutput()).hasLineCount(1);
    List<Boolean> shared = new ArrayList<>();
    try (Stream<Path> files = Files.list(logs)) {
      for (Path log : files.toList()) {
        shared.add(Files.readString(log).contains(FROM_ARCHIVE));
      }
    }
    return shared;
  }
}
