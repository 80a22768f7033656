package io.crypten4j.data;

import io.crypten4j.data.internal.read.CsvTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes and reads small tables whose ids are r0, r1 and so on. */
public final class Tables {
  private Tables() {}

  public static Table of(Path folder, String columns, String... rows) {
    return of(folder, columns, rows.length, row -> rows[row]);
  }

  public static Table of(Path folder, String columns, int rows, IntFunction<String> cells) {
    StringBuilder text = new StringBuilder("id," + columns + "\n");
    for (int row = 0; row < rows; row++) {
      text.append("r").append(row).append(',').append(cells.apply(row)).append('\n');
    }
    return parse(folder, text.toString());
  }

  /** One column with the numbers from 0 up, each as often as a list such as "30 5 1" says. */
  public static Table withHistogram(Path folder, String column, String histogram) {
    String[] counts = histogram.split(" ", -1);
    return of(
        folder,
        column,
        IntStream.range(0, counts.length)
            .boxed()
            .flatMap(
                value -> Collections.nCopies(Integer.parseInt(counts[value]), "" + value).stream())
            .toArray(String[]::new));
  }

  public static Table parse(Path folder, String text) {
    try {
      return Table.read(
          Files.writeString(Files.createTempFile(folder, "table", ".csv"), text), "id");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path written(Path folder, Predictions predictions) {
    Path file = folder.resolve("predictions.csv");
    predictions.write(file);
    return file;
  }

  /** What the module's own packages see of a table. */
  public static CsvTable csv(Table table) {
    return table.csv();
  }
}
