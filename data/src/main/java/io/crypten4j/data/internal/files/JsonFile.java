package io.crypten4j.data.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Writes JSON as an {@link AtomicFile}. */
public final class JsonFile {
  public static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .setPrettyPrinting()
          .setStrictness(Strictness.STRICT)
          .create();

  private static final long MAX_BYTES = 256 << 20;

  private JsonFile() {}

  public static void write(Path file, Object content) {
    AtomicFile.write(file, out -> out.write((GSON.toJson(content) + "\n").getBytes(UTF_8)));
  }

  /**
   * Empty unless it is strict JSON that fits the type. Absent fields are null, whatever their
   * types.
   */
  public static <T> Optional<T> parse(String json, Class<T> type) {
    try {
      return Optional.ofNullable(GSON.fromJson(json, type));
    } catch (JsonParseException | NumberFormatException mayQuotePrivateValues) {
      return Optional.empty();
    }
  }

  /** The same for a file, which must be UTF-8. */
  public static <T> Optional<T> read(Path file, Class<T> type) {
    try {
      return Files.size(file) > MAX_BYTES ? Optional.empty() : parse(Files.readString(file), type);
    } catch (CharacterCodingException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw DataErrors.cannot("read", file, e);
    }
  }
}
