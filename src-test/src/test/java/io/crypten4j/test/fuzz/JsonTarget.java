package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.crypten4j.data.Score;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.Summary;
import io.crypten4j.data.internal.pool.PooledSchema;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.TableReader;
import io.crypten4j.data.spi.ResultFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Preprocessings and summaries are refused, or give values that can be used. */
final class JsonTarget extends SampleTarget {
  private static final String TABLE =
      """
      id,age,site,zip,marker,visit,dose,y
      p1,999,north,01067,2.5,31/12/2020,12%,ill
      p2,,west,10115,1e6,01/02/2021,50%,well
      """;

  private final Path file;
  private final CsvTable table;

  JsonTarget(Path folder) throws IOException {
    super(samples());
    file = folder.resolve("summary.json");
    table = TableReader.read(Files.writeString(folder.resolve("rows.csv"), TABLE), "id", UTF_8);
  }

  private static List<byte[]> samples() throws IOException {
    return Inputs.matching(
            "formats", "{0.1.0/trained,0.1.0/stats,0.2.0/*/trees}/{summary,*/preprocessing}.json")
        .stream()
        .map(json -> JsonParser.parseString(new String(json, UTF_8)).toString().getBytes(UTF_8))
        .toList();
  }

  /** Gives one field or element another's value, an odd one or none. */
  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) {
    JsonElement root = JsonParser.parseString(new String(bytes, UTF_8));
    List<JsonElement> values = new ArrayList<>();
    List<Consumer<JsonElement>> places = new ArrayList<>();
    gather(root, values, places);
    JsonElement value =
        switch (random.nextInt(5)) {
          case 0 -> JsonNull.INSTANCE;
          case 1 -> Edits.any(values, random).deepCopy();
          case 2 -> random.nextBoolean() ? new JsonArray() : new JsonObject();
          case 3 -> new JsonPrimitive(Edits.any(Edits.INTEGERS, random));
          default -> new JsonPrimitive(Edits.oddText(random));
        };
    Edits.any(places, random).accept(value);
    return root.toString().getBytes(UTF_8);
  }

  private static void gather(
      JsonElement value, List<JsonElement> values, List<Consumer<JsonElement>> places) {
    values.add(value);
    if (value instanceof JsonObject object) {
      for (String name : object.keySet()) {
        places.add(other -> object.add(name, other));
        gather(object.get(name), values, places);
      }
    } else if (value instanceof JsonArray array) {
      places.add(array::add);
      array.forEach(element -> gather(element, values, places));
    }
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    Inputs.write(file, bytes);
    ResultFolder.open(file.getParent()).summaryOf("stats");
    return reads(Summary::read, JsonTarget::use)
        || reads(Statistics::read, Statistics::median)
        || reads(TablePreprocessing::read, this::use)
        || reads(
            PooledSchema::read,
            schema ->
                Checks.parsed(table.file().toString(), () -> schema.valuesOf(table, note -> {})));
  }

  private <T> boolean reads(Function<Path, T> reader, Consumer<T> use) throws IOException {
    List<T> read = new ArrayList<>();
    Checks.refusable(() -> read.add(reader.apply(file)), file.toString(), "a later release");
    read.forEach(use);
    return !read.isEmpty();
  }

  private static void use(Summary summary) {
    Stream.of(Optional.of(summary.score()), summary.guessing(), summary.alone())
        .flatMap(Optional::stream)
        .forEach(Score::details);
    summary.isNoBetterThanAlone();
  }

  private void use(TablePreprocessing fitted) {
    Checks.parsed(table.file().toString(), () -> fitted.features(table))
        .ifPresent(
            inputs ->
                Checks.require(
                    Arrays.stream(inputs.toDoubles()).allMatch(Double::isFinite),
                    "inputs are finite"));
    if (fitted.hasLabel()) {
      Checks.parsed(table.file().toString(), () -> fitted.targets(table));
    }
  }
}
