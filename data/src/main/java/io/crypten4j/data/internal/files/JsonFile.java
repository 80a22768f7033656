package io.crypten4j.data.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import java.nio.file.Path;

/** Writes JSON as an {@link AtomicFile}. */
public final class JsonFile {
  public static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .setPrettyPrinting()
          .setStrictness(Strictness.STRICT)
          .create();

  private JsonFile() {}

  public static void write(Path file, Object content) {
    AtomicFile.write(file, out -> out.write((GSON.toJson(content) + "\n").getBytes(UTF_8)));
  }
}
