package io.crypten4j.test.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.code_intelligence.jazzer.Jazzer;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each parser, in a JVM of its own with a small heap. With {@code -Dfuzz.seconds=N}
 * each is fuzzed for that long from a new seed, and otherwise on the same inputs in every run.
 * {@code -Dfuzz.only=PATTERN} picks among the {@link Fuzzer}s.
 */
@Tag("long")
class FuzzTest {
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 0);
  private static final String ONLY = System.getProperty("fuzz.only", ".*");
  private static final String MODULES =
      "java.instrument,java.logging,java.management,java.naming,java.sql,java.xml,jdk.attach,jdk.charsets,jdk.crypto.ec,jdk.unsupported";
  private static final Path RESULTS = Path.of("target", "fuzz").toAbsolutePath();

  @TempDir Path folder;

  static Stream<Fuzzer> fuzzers() {
    return Stream.of(Fuzzer.values()).filter(fuzzer -> fuzzer.name().matches("(?i)" + ONLY));
  }

  @ParameterizedTest
  @MethodSource("fuzzers")
  void fuzz(Fuzzer fuzzer) throws IOException, InterruptedException {
    if (!hasNativeLibrary()) {
      try (Target target = fuzzer.factory.in(folder)) {
        for (byte[] seed : target.seeds()) {
          assertThat(target.accepts(seed)).as("the seed is valid").isTrue();
        }
      }
      abort("Jazzer has no native library for this platform");
    }
    String name = fuzzer.name().toLowerCase(Locale.ROOT);
    Path log = Files.createDirectories(RESULTS).resolve(name + ".log");
    Process jazzer =
        new ProcessBuilder(command(fuzzer, name))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(SECONDS + 300L, TimeUnit.SECONDS)).as("ends; see " + log).isTrue();
    } finally {
      jazzer.destroyForcibly();
    }
    String output = Files.readString(log, StandardCharsets.ISO_8859_1);
    String end = output.substring(Math.max(0, output.length() - 8000));
    assertThat(jazzer.exitValue()).as("Jazzer's status, after:%n%s", end).isZero();
    assertThat(output).as("it runs to its end").contains("DONE ");
    if (!fuzzer.guides.isEmpty()) {
      assertThat(output).as("coverage guides the run").contains("NEW ");
    }
  }

  private List<String> command(Fuzzer fuzzer, String name) {
    String unguided = SECONDS > 0 ? "io.crypten4j.**" : JazzerEntry.class.getName();
    String instrumented = fuzzer.guides.isEmpty() ? unguided : fuzzer.guides;
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "--limit-modules=" + MODULES,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-OmitStackTraceInFastThrow",
                "-Djdk.attach.allowAttachSelf=true",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath(fuzzer),
                Jazzer.class.getName(),
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + fuzzer.name(),
                "--instrumentation_includes=" + instrumented,
                "--custom_hook_includes=" + instrumented,
                "--reproducer_path=" + folder,
                "-artifact_prefix=" + RESULTS.resolve(name + "-"),
                "-seed_inputs=@" + folder.resolve(JazzerEntry.SEED_LIST),
                "-keep_seed=1",
                "-max_len=4096",
                // The heap is the limit. On Linux, libFuzzer would count this JVM's peak as its
                // own.
                "-rss_limit_mb=0"));
    // The order of a hash table differs between JVMs. It changes what is compared, and how often a
    // branch is taken, but not whether.
    command.addAll(
        SECONDS > 0
            ? List.of("-timeout=20", "-max_total_time=" + SECONDS)
            : List.of(
                "-timeout=120",
                "-runs=" + fuzzer.quickRuns,
                "-seed=1",
                "-use_counters=0",
                "-use_cmp=0",
                "-use_memmem=0"));
    return command;
  }

  private static String classPath(Fuzzer fuzzer) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(
            entry -> !entry.endsWith(".jar") || fuzzer.libraries.include(new File(entry).getName()))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static boolean hasNativeLibrary() {
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    boolean x86 = processor.equals("amd64") || processor.equals("x86_64");
    boolean glibc = system.equals("Linux") && !Files.exists(Path.of("/etc/alpine-release"));
    return glibc || system.startsWith("Mac")
        ? x86 || processor.equals("aarch64")
        : x86 && system.startsWith("Windows");
  }
}
