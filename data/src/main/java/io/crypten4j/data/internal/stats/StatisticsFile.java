package io.crypten4j.data.internal.stats;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.crypten4j.data.DataException;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.internal.files.JsonFile;
import java.nio.file.Path;

/** The stored form of {@link Statistics}. */
public final class StatisticsFile {
  private static final JsonPrimitive VERSION = new JsonPrimitive(1);

  private StatisticsFile() {}

  public static Statistics read(Path file) {
    return JsonFile.read(file, JsonObject.class)
        .filter(fields -> VERSION.equals(fields.get("version")) && fields.has("median"))
        .flatMap(fields -> JsonFile.parse(fields.toString(), StatisticsRecord.class))
        .orElseThrow(
            () ->
                new DataException(file + " is not a summary of statistics of version " + VERSION));
  }

  public static void write(Path file, Statistics statistics) {
    JsonObject stored = new JsonObject();
    stored.add("version", VERSION);
    JsonFile.GSON.toJsonTree(statistics).getAsJsonObject().asMap().forEach(stored::add);
    JsonFile.write(file, stored);
  }
}
