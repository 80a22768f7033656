package io.crypten4j.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts {@code crypten serve} in a JVM of its own. */
final class ServeProcess {
  private ServeProcess() {}

  static ProcessBuilder command(List<String> flags) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-cp"));
    command.addAll(
        List.of(System.getProperty("java.class.path"), Crypten.class.getName(), "serve"));
    command.addAll(flags);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
