package io.crypten4j.data;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What every party learns from {@link JointStatistics}, and what that cost.
 *
 * @param count the number of amounts; missing cells do not count
 * @param std the standard deviation of a sample, whose divisor is {@code count - 1}
 * @param median for an even count, the mean of the two middle amounts
 * @param bytes what all parties sent each other
 * @param dealerBytes what the dealer sent to all parties
 */
public record Statistics(
    long count,
    double mean,
    double std,
    double min,
    double median,
    double max,
    long rounds,
    long bytes,
    long dealerBytes,
    double seconds) {
  private static final JsonPrimitive VERSION = new JsonPrimitive(1);

  /** Reads the folder's {@code summary.json}. */
  public static Statistics readFrom(Path folder) {
    Path file = folder.resolve(Summary.FILE_NAME);
    String problem = file + " is not a summary of statistics of version " + VERSION;
    try {
      JsonElement stored = JsonFile.GSON.fromJson(Files.readString(file), JsonElement.class);
      if (stored instanceof JsonObject fields
          && VERSION.equals(fields.get("version"))
          && fields.has("median")) {
        return JsonFile.GSON.fromJson(fields, Statistics.class);
      }
      throw new DataException(problem);
    } catch (JsonParseException | NumberFormatException e) {
      throw new DataException(problem);
    } catch (IOException e) {
      throw DataException.cannot("read", file, e);
    }
  }

  /** Writes the folder's {@code summary.json} in one step, in place of an earlier one. */
  public void writeTo(Path folder) {
    JsonObject stored = new JsonObject();
    stored.add("version", VERSION);
    JsonFile.GSON.toJsonTree(this).getAsJsonObject().asMap().forEach(stored::add);
    JsonFile.write(folder.resolve(Summary.FILE_NAME), stored);
  }
}
