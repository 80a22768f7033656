package io.crypten4j.test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The files in {@code resources/formats}, which no test may change. */
public final class Samples {
  private Samples() {}

  /** A file or folder such as {@code 0.1.0/tensor.pb}. */
  public static Path at(String name) {
    return Path.of("src/test/resources/formats", name);
  }

  /** Copies all that a folder of samples holds into another, which exists. */
  public static void copy(String name, Path folder) throws IOException {
    Path source = at(name);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(source.relativize(file)));
      }
    }
  }
}
