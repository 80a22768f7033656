package embedded;

import io.crypten4j.core.Session;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads each kind of file, and trains on a private join. */
public final class DataCheck implements Callable<String> {
  @Override
  public String call() throws IOException {
    for (String file : List.of("typed.xlsx", "snappy.parquet", "gzip.parquet", "zstd.parquet")) {
      Table table = Table.read(Path.of("tables", file), "id");
      Main.expect(table.select(new int[] {0, 1}).numbers("german"), 1.5, 2.25);
    }
    Path bank =
        write("bank.csv", "id,town,late", id -> (id % 3 == 0 ? "Köln," : "Zürich,") + id % 2);
    Path shop = write("shop.csv", "id,spend", id -> id % 2 * 100 + id % 7 + ".5");
    if (!Table.read(bank, "id").text("town").contains("Zürich")) {
      throw new AssertionError("the encoding was misread");
    }
    TrainingOptions options =
        TrainingOptions.of("id", "late")
            .withJoin(true)
            .withFolder(Files.createTempDirectory(Path.of("."), "model"));
    Session.local(
        List.of("bank", "shop"),
        mpc -> {
          Table own = Table.read(mpc.self().name().equals("bank") ? bank : shop, "id");
          var summary = JointTraining.trainRevealingScore(mpc, me -> own, options).summary();
          Main.expect(new double[] {summary.score().value()}, 1);
        });
    return "tables, a join and training";
  }

  private static Path write(String name, String header, IntFunction<String> cells)
      throws IOException {
    Stream<String> rows = IntStream.range(0, 200).mapToObj(id -> id + "," + cells.apply(id));
    return Files.write(
        Path.of(name),
        Stream.concat(Stream.of(header), rows).toList(),
        Charset.forName("windows-1252"));
  }
}
