package io.crypten4j.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that {@code --out} names. */
final class OutFolder {
  private OutFolder() {}

  /** Found out now, and not after the work. */
  static void requireWritable(Path folder) {
    try {
      Files.delete(
          Files.createTempFile(
              Files.isDirectory(folder) ? folder : Files.createDirectories(folder), ".", ".tmp"));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "--out is " + folder + "; expected a folder that can be made and written to", e);
    }
  }
}
