package io.crypten4j.cli.internal.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The tool as its archive unpacks, made of this JVM's class path. */
record Installation(Path home) {
  /** A command that has been started. */
  record Run(Process process, Path out, Path err) {
    /**
     * Waits for a success that says no more than where its audit records are, and gives the output.
     */
    String quietOutput() throws IOException, InterruptedException {
      int status = process.waitFor();
      assertThat(err).content().matches("(note: each member's audit record is in .*\n)?");
      assertThat(status).isZero();
      return Files.readString(out);
    }
  }

  static Installation in(Path home) throws IOException {
    for (String name :
        List.of("bin/crypten", "lib/start.sh", "lib/class-archive.sh", "lib/jvm.options")) {
      Files.createDirectories(home.resolve(name).getParent());
      Files.copy(Path.of("src/archive", name), home.resolve(name));
    }
    Installation tool = new Installation(home);
    List<String> packing = new ArrayList<>(List.of("-c0Mf", tool.ownJar().toString()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Path path = Path.of(entry);
      if (entry.endsWith(".jar")) {
        Files.copy(path, home.resolve("lib").resolve(path.getFileName()));
      } else if (path.endsWith("classes")) {
        packing.addAll(List.of("-C", entry, "."));
      }
    }
    ToolProvider jar = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(jar.run(System.out, System.err, packing.toArray(String[]::new))).isZero();
    return tool;
  }

  Path ownJar() {
    return home.resolve("lib/crypten.jar");
  }

  List<Path> archives() throws IOException {
    try (Stream<Path> files = Files.list(home.resolve("lib"))) {
      return files.filter(file -> file.toString().endsWith(".jsa")).toList();
    }
  }

  /** Starts the command in the given folder. */
  Run start(Path folder, String jvmFlags, String line) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", home.resolve("bin/crypten").toString()));
    command.addAll(List.of(line.split(" ")));
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("CRYPTEN_JAVA_OPTS", jvmFlags);
    return new Run(
        builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
  }
}
