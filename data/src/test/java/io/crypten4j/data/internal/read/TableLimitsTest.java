package io.crypten4j.data.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.data.DataException;
import io.crypten4j.data.Table;
import io.crypten4j.data.internal.formats.Limits;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(600)
class TableLimitsTest {
  @TempDir Path folder;

  /** Prints why each file is refused. */
  static final class Child {
    private Child() {}

    public static void main(String[] files) {
      for (String file : files) {
        try {
          System.out.println(Table.read(Path.of(file), "id"));
        } catch (DataException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  @Test
  void refusesWithinASmallHeap() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
    command.add(write("rows", "id,x\n", "a,1\n", Limits.MAX_ROWS + 1));
    command.add(write("cells", names(1000), "1" + ",".repeat(999) + "\n", 100_001));
    command.add(write("columns", names(100_000), "1\n", 1));
    command.add(write("line", "id,x\n", "a".repeat(1000), 60_000));
    command.add(write("quote", "id,x\na,\"", "b".repeat(999) + "\n", 60_000));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output)
        .contains(
            "rows.csv passes the limit of 5000000 rows",
            "cells.csv passes the limit",
            "columns.csv, line 1: 100000 columns",
            "line.csv, line 2: the line is longer",
            "quote.csv, line 2: a quoted cell");
  }

  @Test
  void blankRowsAndLinesWithinACellDoNotCount() throws IOException {
    String row = "\"a\nb\nc\"" + ",".repeat(9999) + "\n" + ",\n".repeat(20);
    String cell = "\"" + "a\n".repeat(20_000) + "\"" + ",".repeat(9999) + "\n";
    Path file = Path.of(write("sparse", names(10_000) + cell, row, 600));
    assertThat(Table.read(file, "id").rows()).isEqualTo(601);
  }

  private static String names(int count) {
    return IntStream.range(1, count)
        .mapToObj(i -> ",c" + i)
        .collect(Collectors.joining("", "id", "\n"));
  }

  private String write(String name, String start, String piece, int times) throws IOException {
    Path file = folder.resolve(name + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(start);
      for (int i = 0; i < times; i++) {
        out.write(piece);
      }
    }
    return file.toString();
  }
}
