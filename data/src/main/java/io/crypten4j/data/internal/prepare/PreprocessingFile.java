package io.crypten4j.data.internal.prepare;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.Hashes;
import io.crypten4j.data.internal.files.JsonFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the two kinds of {@code preprocessing.json} have in common. */
public final class PreprocessingFile {

  private PreprocessingFile() {}

  /** Makes a file's hash, which the saved shares hold, useless for testing guesses of the rest. */
  public static String salt() {
    return Hashes.newKey();
  }

  /** Reads any version from 1 to the latest. Absent fields are null, whatever their types. */
  public static <T> T read(Path file, String format, int latest, Class<T> type) {
    JsonObject object = JsonFile.read(file, JsonObject.class).orElseThrow(() -> damaged(file));
    if (!new JsonPrimitive(format).equals(object.get("format"))) {
      throw damaged(file);
    }
    if (IntStream.rangeClosed(1, latest)
        .noneMatch(version -> new JsonPrimitive(version).equals(object.get("version")))) {
      throw new DataException(
          file + " is from another release; this one reads up to version " + latest);
    }
    return JsonFile.parse(object.toString(), type).orElseThrow(() -> damaged(file));
  }

  public static DataException damaged(Path file) {
    return new DataException(
        file + " is damaged, or is not a file of one owner's fitted preprocessing");
  }

  public static boolean hasNoGaps(@Nullable List<?> list) {
    return list != null && list.stream().allMatch(Objects::nonNull);
  }
}
