package io.crypten4j.cli.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.Output;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(110)
class LocalMembersTest {
  @Test
  void relaysOutputAndRemovesTheKeys() {
    Output output = run("succeed");
    assertThat(output.status()).isZero();
    assertThat(output.out().lines()).contains("a got 6", "b got 6", "dealer got 6");
    assertThat(errorLines(output)).isEmpty();
    assertThat(Path.of(output.out().lines().findFirst().orElseThrow())).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "fail-early, 2, crypten: b: b.csv is empty",
    "fail, 2, crypten: b: b.csv is empty",
    "die, 3, crypten: the process of b ended with status 137"
  })
  @Tag("long")
  void reportsTheRootCauseAlone(String script, int status, String error) {
    Output output = run(script);
    assertThat(errorLines(output)).containsExactly(error);
    assertThat(output.status()).isEqualTo(status);
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("long")
  void nothingOutlivesAKilledParent(boolean forcibly) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process parent =
        new ProcessBuilder(
                java, "-Xmx64m", "-cp", classPath, ScriptedMember.class.getName(), "hang")
            .start();
    try {
      Path keys = Path.of(parent.inputReader().readLine());
      List<ProcessHandle> children = parent.children().toList();
      assertThat(keys).isNotEmptyDirectory();
      assertThat(children).hasSize(3);
      if (forcibly) {
        parent.destroyForcibly();
      } else {
        parent.destroy();
      }
      parent.waitFor();
      // An orphan that has ended may stay a zombie, which has no command.
      while (children.stream().anyMatch(child -> child.info().command().isPresent())) {
        Thread.sleep(50);
      }
      assertThat(keys).doesNotExist();
    } finally {
      parent.destroyForcibly();
    }
  }

  @Test
  void membersGetTheLaunchersFlagsAndShareItsMemory() {
    assertThat(MemberFlags.of(3, List.of()))
        .contains("--add-modules=ALL-SYSTEM", "-XX:MaxRAMPercentage=23")
        .doesNotContain("-XX:MaxRAMPercentage=70")
        .allMatch(flag -> flag.startsWith("-"));
  }

  @Test
  void membersTakeThePointersThatTheClassArchiveWasMadeWith() {
    assertThat(MemberFlags.sharingFlags("")).isEmpty();
    assertThat(MemberFlags.sharingFlags("c.jsa")).containsExactly("-XX:SharedArchiveFile=c.jsa");
    assertThat(MemberFlags.sharingFlags("c-wide.jsa"))
        .containsExactly("-XX:SharedArchiveFile=c-wide.jsa", "-XX:-UseCompressedOops");
  }

  @Test
  void halfAnIdentityIsBadInput() {
    Output output = run("succeed", "--as", "a");
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains("give both --cluster FILE and --as NAME");
  }

  private static Output run(String... args) {
    return Output.of(() -> Commands.execute(new ScriptedMember(), args));
  }

  private static List<String> errorLines(Output output) {
    return output
        .err()
        .lines()
        .filter(line -> !line.matches(".*(INFO|Picked up|has failed while) .*"))
        .toList();
  }
}
