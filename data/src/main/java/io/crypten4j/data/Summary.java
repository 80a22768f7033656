package io.crypten4j.data;

import com.google.gson.JsonParseException;
import io.crypten4j.core.Cost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What every party knows of a finished training. */
public final class Summary {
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

  private final Stored stored;

  Summary(int rows, int epochs, Score score, Cost cost) {
    this(
        new Stored(
            VERSION,
            rows,
            score.heldOutRows(),
            epochs,
            score.metric() == Score.Metric.ACCURACY ? score.value() : null,
            score.metric() == Score.Metric.RMSE ? score.value() : null,
            cost.rounds(),
            cost.bytes(),
            cost.dealerBytes(),
            cost.elapsed().toMillis() / 1000.0));
  }

  private Summary(Stored stored) {
    this.stored = stored;
  }

  /** Reads the {@code summary.json} that a training wrote into its folder. */
  public static Summary read(Path file) {
    Stored stored;
    try {
      stored = JsonFile.GSON.fromJson(Files.readString(file), Stored.class);
    } catch (JsonParseException e) {
      stored = null;
    } catch (IOException e) {
      throw DataException.cannot("read", file, e);
    }
    if (stored == null
        || stored.version() != VERSION
        || (stored.accuracy() == null && stored.rmse() == null)) {
      throw new DataException(file + " is not a training's summary of version " + VERSION);
    }
    return new Summary(stored);
  }

  /** The number of rows, held-out ones included. */
  public int rows() {
    return stored.rows();
  }

  /** The number of passes over the training rows. */
  public int epochs() {
    return stored.epochs();
  }

  /** How well the model does on the held-out rows. */
  public Score score() {
    Double accuracy = stored.accuracy();
    return accuracy != null
        ? new Score(Score.Metric.ACCURACY, accuracy, stored.heldOutRows())
        : new Score(Score.Metric.RMSE, Objects.requireNonNull(stored.rmse()), stored.heldOutRows());
  }

  /** How often the parties had to wait for each other. */
  public long rounds() {
    return stored.rounds();
  }

  /** What all parties sent each other. */
  public long bytes() {
    return stored.bytes();
  }

  /** What the dealer sent to all parties. */
  public long dealerBytes() {
    return stored.dealerBytes();
  }

  /** How long the training took at this party. */
  public double seconds() {
    return stored.seconds();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Summary summary && stored.equals(summary.stored);
  }

  @Override
  public int hashCode() {
    return stored.hashCode();
  }

  @Override
  public String toString() {
    return "Summary[" + rows() + " rows, " + epochs() + " epochs, " + score() + "]";
  }

  void write(Path file) {
    JsonFile.write(file, stored);
  }
}
