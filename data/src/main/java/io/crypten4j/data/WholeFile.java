package io.crypten4j.data;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Writes a file so that it is always whole: the old one or the new one. */
final class WholeFile {
  /** Writes the bytes, and leaves the stream open. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  /** Makes the folder if need be. Where the system has permissions, only the owner can read it. */
  static void write(Path file, Content content) {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path draft = Files.createTempFile(folder, ".", ".tmp");
      try {
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
          OutputStream buffered = new BufferedOutputStream(out);
          content.writeTo(buffered);
          buffered.flush();
          out.getFD().sync();
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw DataException.cannot("write", file, e);
    }
  }
}
