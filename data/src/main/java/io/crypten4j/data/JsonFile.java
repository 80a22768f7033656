package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Writes JSON so that the file is always whole: the old one or the new one. */
final class JsonFile {
  static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .setPrettyPrinting()
          .setStrictness(Strictness.STRICT)
          .create();

  private JsonFile() {}

  /** Makes the folder if need be. Where the system has permissions, only the owner can read it. */
  static void write(Path file, Object content) {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path draft = Files.createTempFile(folder, ".", ".tmp");
      try {
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
          out.write((GSON.toJson(content) + "\n").getBytes(UTF_8));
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
