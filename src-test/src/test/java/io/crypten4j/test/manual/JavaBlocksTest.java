package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.test.manual.Page.Block;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the Java in the README and in {@code docs}. {@link Sources} says how. */
class JavaBlocksTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  @Test
  void noBlockIsOverlooked() {
    for (Page page : Page.all()) {
      assertThat(page.text().lines().filter(line -> line.strip().startsWith("```java")))
          .as("the blocks found in %s", page)
          .hasSameSizeAs(page.blocks());
    }
  }

  @Tag("long")
  @Test
  void everyBlockCompilesAndRuns() throws Exception {
    assertBlocksRun(Page.all());
  }

  @Tag("long")
  @Test
  void soDoesEveryBlockOfTheFirstRelease() throws Exception {
    List<Page> pages = Page.ofRelease("0.1.0");
    assertThat(pages.stream().flatMap(page -> page.blocks().stream())).hasSize(29);
    assertBlocksRun(pages);
  }

  private void assertBlocksRun(List<Page> pages) throws Exception {
    String log = run(compile(pages));
    List<Block> blocks = pages.stream().flatMap(page -> page.blocks().stream()).toList();
    assertThat(blocks.stream().filter(b -> !log.contains(Sources.evidence(b))).map(Block::id))
        .as("the blocks that did not run")
        .containsExactlyElementsOf(
            blocks.stream().filter(Block::compileOnly).map(Block::id).toList());
  }

  /** Returns the names of the classes. */
  private List<String> compile(List<Page> pages) throws IOException {
    List<String> classes = new ArrayList<>();
    List<Path> files = new ArrayList<>();
    for (Page page : pages) {
      for (Map.Entry<String, String> source : Sources.of(page).entrySet()) {
        Path file = folder.resolve(source.getKey().replace('.', '/') + ".java");
        Files.createDirectories(file.getParent());
        files.add(Files.writeString(file, source.getValue()));
        classes.add(source.getKey());
      }
    }
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter messages = new StringWriter();
    List<String> options = List.of("--release", "17", "-proc:none", "-cp", CLASS_PATH);
    try (StandardJavaFileManager manager =
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      var units = manager.getJavaFileObjectsFromPaths(files);
      boolean compiled = javac.getTask(messages, manager, null, options, null, units).call();
      assertThat(compiled).withFailMessage(messages::toString).isTrue();
    }
    return classes;
  }

  /** Returns all that the run printed. */
  private String run(List<String> classes) throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path log = folder.resolve("run.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                java.toString(), "-Xmx1g", "-XX:TieredStopAtLevel=1", "-Duser.home=" + folder)
            .directory(Files.createDirectory(folder.resolve("working folder")).toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("CLASSPATH", folder + File.pathSeparator + CLASS_PATH);
    builder.command().add(BlockRunner.class.getName());
    builder.command().addAll(classes);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(10, TimeUnit.MINUTES);
      String printed = Files.readString(log, StandardCharsets.ISO_8859_1);
      assertThat(ended && process.exitValue() == 0).withFailMessage(() -> printed).isTrue();
      return printed;
    } finally {
      process.destroyForcibly();
    }
  }
}
