package io.crypten4j.benchmarks.jmh;

import io.crypten4j.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;

/**
 * Two owners' columns of the same rows. The columns {@code x0, x1, ...} are correlated, and about
 * one row in five has the event {@code y}, which the first owner holds.
 */
final class MadeUpTables {
  static final List<String> OWNERS = List.of("owner0", "owner1");

  private MadeUpTables() {}

  /** By the owner's rank. */
  static List<Table> of(int rows, int columns) throws IOException {
    Random random = new Random(0);
    List<StringBuilder> texts = List.of(new StringBuilder("id,y"), new StringBuilder("id"));
    for (int column = 0; column < columns; column++) {
      texts.get(column % 2).append(",x").append(column);
    }
    for (int row = 0; row < rows; row++) {
      double common = random.nextGaussian();
      double[] cells =
          DoubleStream.generate(() -> common + random.nextGaussian()).limit(columns).toArray();
      double logOdds = cells[0] - cells[1] + Arrays.stream(cells).sum() / columns - 2;
      texts
          .get(0)
          .append('\n')
          .append(row)
          .append(random.nextDouble() < 1 / (1 + Math.exp(-logOdds)) ? ",1" : ",0");
      texts.get(1).append('\n').append(row);
      for (int column = 0; column < columns; column++) {
        texts.get(column % 2).append(',').append(Math.round(1000 * cells[column]));
      }
    }
    List<Table> tables = new ArrayList<>();
    for (StringBuilder text : texts) {
      Path file = Files.writeString(Files.createTempFile("benchmark", ".csv"), text);
      tables.add(Table.read(file, "id"));
      Files.delete(file);
    }
    return tables;
  }
}
