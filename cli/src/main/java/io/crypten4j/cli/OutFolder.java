package io.crypten4j.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The folder that {@code --out} names. */
final class OutFolder {
  private OutFolder() {}

  /** Found out now, and not after the work. */
  static void requireWritable(Path folder) {
    requireWritable(
        folder, "--out is " + folder + "; expected a folder that can be made and written to");
  }

  /** The same for the folder of a file that another flag names. */
  static void requireWritableFile(String flag, Path file) {
    String error = flag + " is " + file + "; expected a file that can be made and written to";
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(error);
    }
    requireWritable(Objects.requireNonNull(file.toAbsolutePath().getParent()), error);
  }

  private static void requireWritable(Path folder, String error) {
    try {
      Files.delete(
          Files.createTempFile(
              Files.isDirectory(folder) ? folder : Files.createDirectories(folder), ".", ".tmp"));
    } catch (IOException e) {
      throw new IllegalArgumentException(error, e);
    }
  }
}
