package io.crypten4j.data;

import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What every party knows of a finished training.
 *
 * @param rows the number of rows, held-out ones included
 * @param bytes what all parties sent each other
 * @param dealerBytes what the dealer sent to all parties
 */
public record Summary(
    int rows, int epochs, Score score, long rounds, long bytes, long dealerBytes, double seconds) {
  static final String FILE_NAME = "summary.json";
  private static final int VERSION = 1;

  private record Stored(
      int version,
      int rows,
      int heldOutRows,
      int epochs,
      @Nullable Double accuracy,
      @Nullable Double rmse,
      long rounds,
      long bytes,
      long dealerBytes,
      double seconds) {}

  /** Reads the folder's {@code summary.json}. */
  public static Summary readFrom(Path folder) {
    Path file = folder.resolve(FILE_NAME);
    Stored stored;
    try {
      stored = JsonFile.GSON.fromJson(Files.readString(file), Stored.class);
    } catch (JsonParseException e) {
      stored = null;
    } catch (IOException e) {
      throw DataException.cannot("read", file, e);
    }
    Double value =
        stored == null ? null : stored.accuracy() != null ? stored.accuracy() : stored.rmse();
    if (stored == null || value == null || stored.version() != VERSION) {
      throw new DataException(file + " is not a training's summary of version " + VERSION);
    }
    Score score =
        new Score(
            stored.accuracy() != null ? Score.Metric.ACCURACY : Score.Metric.RMSE,
            value,
            stored.heldOutRows());
    return new Summary(
        stored.rows(),
        stored.epochs(),
        score,
        stored.rounds(),
        stored.bytes(),
        stored.dealerBytes(),
        stored.seconds());
  }

  void writeTo(Path folder) {
    Double accuracy = score.metric() == Score.Metric.ACCURACY ? score.value() : null;
    Double rmse = score.metric() == Score.Metric.RMSE ? score.value() : null;
    JsonFile.write(
        folder.resolve(FILE_NAME),
        new Stored(
            VERSION,
            rows,
            score.heldOutRows(),
            epochs,
            accuracy,
            rmse,
            rounds,
            bytes,
            dealerBytes,
            seconds));
  }
}
