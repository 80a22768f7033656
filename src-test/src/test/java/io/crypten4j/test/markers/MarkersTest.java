package io.crypten4j.test.markers;

import static io.crypten4j.test.markers.Hosts.CLIENT;
import static io.crypten4j.test.markers.Hosts.DEALER;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.test.OnnxGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * No command puts a private cell or weight in another member's files, messages or output, or in any
 * audit record.
 */
@Tag("long")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MarkersTest {
  private static final int ROWS = 20;
  private static final String INPUTS = " --input x=in/x.npy ids=in/ids.npy n=in/n.npy --out out";

  @Nested
  class WithADealer extends Commands {
    WithADealer() {
      super("dealer");
    }
  }

  @Nested
  class ThreeParty extends Commands {
    ThreeParty() {
      super("three-party");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Commands {
    private final String protocol;
    private Hosts hosts;
    private Random random;

    Commands(String protocol) {
      this.protocol = protocol;
    }

    @BeforeAll
    void startHosts(@TempDir Path folder) throws IOException {
      hosts = new Hosts(folder, protocol);
    }

    @BeforeEach
    void reset() throws IOException {
      random = new Random(1);
      hosts.reset();
    }

    @AfterAll
    void endHosts() {
      hosts.kill();
    }

    @Test
    void joinedColumns() throws IOException {
      joined(false);
    }

    @Test
    @Tag("long")
    void matchedRowsInARegression() throws IOException {
      joined(true);
    }

    @Test
    void hiddenMatches() throws IOException {
      List<String> common = words(3 * ROWS);
      common.forEach(hosts.knownTo(hosts.parties)::text);
      for (String party : hosts.parties) {
        Markers own = hosts.knownTo(List.of(party));
        List<String> unmatched = words(4);
        unmatched.forEach(own::text);
        List<String> ids = Stream.concat(common.stream(), unmatched.stream()).toList();
        MarkedTable table =
            new MarkedTable(own).shared("id", ids).numbers("of_" + party, amounts(ids.size()));
        (party.equals("a") ? table.numbers("y", amounts(ids.size())) : table)
            .write(input(party, "train.csv"));
      }
      for (String command :
          List.of(
              "train --join --label y --epochs 1",
              "regress --join --label y --family linear --reveal-to a",
              "overlap --column of_b --reveal-to a")) {
        hosts.succeed(party -> command + " --id id --out out --data " + party + "=in/train.csv");
      }
      hosts.assertNoLeak();
    }

    private void joined(boolean matched) throws IOException {
      List<String> ids = words(ROWS).stream().sorted(String.CASE_INSENSITIVE_ORDER).toList();
      Markers common = hosts.knownTo(hosts.parties);
      ids.forEach(common::text);
      Markers[] fitted = new Markers[hosts.parties.size()];
      for (String party : hosts.parties) {
        Markers own = hosts.knownTo(List.of(party));
        List<String> unmatched = words(matched ? 4 : 0);
        unmatched.forEach(own::text);
        List<String> names = words(2);
        names.forEach(own::text);
        int rows = ROWS + unmatched.size();
        for (String file : List.of("train.csv", "new.csv")) {
          double[] amounts = amounts(rows);
          MarkedTable table =
              new MarkedTable(own)
                  .shared("id", Stream.concat(ids.stream(), unmatched.stream()).toList())
                  .numbers(names.get(0), file.equals("new.csv") ? withAFarOne(amounts) : amounts)
                  .texts(names.get(1), repeated(words(3), rows));
          if (file.equals("train.csv")) {
            fitted[hosts.parties.indexOf(party)] =
                hosts.knownTo(List.of(party)).moments(training(amounts, 0, ROWS, ROWS));
          }
          if (party.equals("a") && matched) {
            table.numbers("y", amounts(rows));
          } else if (party.equals("a")) {
            table.texts("y", repeated(words(2), rows));
          }
          table.write(input(party, file));
        }
        hosts.assertHas(party, "in", own);
      }
      String flags = matched ? " --reveal-matches" : "";
      trainAndResume(flags);
      hosts.succeed(party -> predict(party, true) + flags);
      assertThat(hosts.get("a").folder.resolve("scores/warnings.csv")).exists();
      hosts.assertHas("a", "scores", common);
      for (String party : hosts.parties) {
        assertThat(hosts.found(fitted[hosts.parties.indexOf(party)], party, "model"))
            .as("the owner's mean and deviation")
            .hasSize(2);
      }
      hosts.assertNoLeak();
    }

    @Test
    void pooledClasses() throws IOException {
      pooled(false);
    }

    @Test
    @Tag("long")
    void pooledRegression() throws IOException {
      pooled(true);
    }

    private void pooled(boolean regression) throws IOException {
      int rows = ROWS * hosts.parties.size();
      double[] amounts = amounts(rows);
      double[] labels = amounts(rows);
      List<String> classes = words(2);
      String kind = words(1).get(0);
      // The model merges a category that two owners have.
      String ofAAndB = words(1).get(0);
      hosts.knownTo(List.of("a", "b")).text(ofAAndB);
      for (double[] column : List.of(amounts, labels)) {
        hosts.knownTo(List.of()).moments(column).moments(training(column, 0, rows, rows));
      }
      for (String party : hosts.parties) {
        int from = ROWS * hosts.parties.indexOf(party);
        Markers own = hosts.knownTo(List.of(party));
        List<String> kinds = words(3);
        kinds.forEach(own::text);
        List<String> cells = new ArrayList<>(repeated(kinds.subList(0, 2), ROWS));
        cells.set(0, kinds.get(2));
        Collections.fill(cells.subList(1, party.equals("c") ? 1 : 7), ofAAndB);
        MarkedTable table =
            new MarkedTable(own)
                .texts("id", words(ROWS))
                .numbers("amount", Arrays.copyOfRange(amounts, from, from + ROWS))
                .shared(kind, cells);
        if (regression) {
          table.numbers("y", Arrays.copyOfRange(labels, from, from + ROWS));
        } else {
          table.shared("y", repeated(classes, ROWS));
        }
        table.write(input(party, "train.csv"));
        if (party.equals("a")) {
          new MarkedTable(own)
              .texts("id", words(4))
              .numbers("amount", withAFarOne(amounts(4)))
              .texts(kind, repeated(List.of(kinds.get(0), words(1).get(0)), 4))
              .write(input(party, "new.csv"));
        }
        hosts.assertHas(party, "in", own);
        for (double[] column : List.of(amounts, labels)) {
          hosts
              .knownTo(List.of(party))
              .moments(Arrays.copyOfRange(column, from, from + ROWS))
              .moments(training(column, from, from + ROWS, rows));
        }
      }
      trainAndResume("");
      hosts.succeed(party -> predict(party, party.equals("a")));
      assertThat(hosts.get("a").folder.resolve("scores/warnings.csv")).exists();
      hosts.assertNoLeak();
      // A pool's column names are public, and so show that text is found in messages.
      hosts.assertHas("b", Host.RECEIVED, new Markers().text(kind));
    }

    @Test
    void aBadCell() throws IOException {
      List<String> ids = words(ROWS);
      ids.forEach(hosts.knownTo(hosts.parties)::text);
      for (String party : hosts.parties) {
        Markers own = hosts.knownTo(List.of(party));
        MarkedTable table = new MarkedTable(own).shared("id", ids).numbers("v", amounts(ROWS));
        if (party.equals("a")) {
          table.texts("y", repeated(words(2), ROWS));
        }
        Path file = input(party, "train.csv");
        table.write(file);
        if (party.equals("b")) {
          String bad = words(1).get(0);
          own.text(bad);
          Files.writeString(file, Files.readString(file).replaceFirst(",\\d+\\.\\d+", "," + bad));
        }
      }
      hosts.run(MarkersTest::train, 2, 3);
      assertThat(hosts.get("b").output()).contains("line 2");
      hosts.assertNoLeak();
    }

    @Test
    void statistics() throws IOException {
      int each = 11;
      double[] amounts = amounts(each * hosts.parties.size());
      double[] sorted = Arrays.stream(amounts).sorted().toArray();
      // With an even count the median is no cell, and the two middle ones stay private.
      double median = sorted.length % 2 == 1 ? sorted[sorted.length / 2] : sorted[0];
      List<Double> results = List.of(sorted[0], median, sorted[sorted.length - 1]);
      for (String party : hosts.parties) {
        int from = each * hosts.parties.indexOf(party);
        double[] cells = Arrays.copyOfRange(amounts, from, from + each);
        Markers own = hosts.knownTo(List.of(party));
        own.reals(Arrays.stream(cells).filter(x -> !results.contains(x)).toArray());
        List<String> ids = words(each);
        ids.forEach(own::text);
        new MarkedTable(new Markers())
            .shared("id", ids)
            .numbers("v", cells)
            .write(input(party, "v.csv"));
        hosts.assertHas(party, "in", own);
        own.moments(cells);
      }
      Markers revealed = hosts.knownTo(hosts.parties);
      results.forEach(revealed::reals);
      // A job's id is public, and so shows that text is found in the records.
      String job = words(1).get(0);
      hosts.succeed(
          party -> "stats --id id --column v --out out --data " + party + "=in/v.csv --job " + job);
      hosts.assertHas("b", Host.RECORDS, new Markers().text(job));
      hosts.assertNoLeak();
      hosts.assertHas("b", Host.OUTPUT, revealed);
      hosts.assertHas("b", "out", revealed);
    }

    @Test
    void inference() throws IOException {
      String client = hosts.parties.get(hosts.parties.size() - 1);
      Markers weights = writeModel(hosts);
      writeInputs(hosts, client);
      UnaryOperator<String> infer =
          party ->
              "infer --report report.html"
                  + (party.equals("a") ? " --model in/model.onnx" : "")
                  + (party.equals(client) ? INPUTS : "");
      hosts.succeed(infer);
      markOutputs(hosts, client);
      hosts.assertNoLeak();

      hosts.succeed(party -> infer.apply(party) + " --public-model");
      hosts.assertHas(client, Host.RECEIVED, weights);
    }

    @Test
    @Tag("long")
    void serviceAndQuery(@TempDir Path folder) throws IOException {
      Hosts service = new Hosts(folder, protocol);
      try {
        service.add(CLIENT);
        service.reset();
        writeModel(service);
        writeInputs(service, CLIENT);
        String model = " --model in/model.onnx --range x=0:2000 --range ids=0:3 --range n=0:1e13";
        for (String name : List.of("a", "b", service.hasDealer() ? DEALER : "c")) {
          String serve = "serve --roster roster.conf" + service.as(name);
          service.get(name).start(name.equals("a") ? serve + model : serve);
        }
        service.get(CLIENT).start("query --roster roster.conf --as client" + INPUTS);
        int status = service.get(CLIENT).status();
        assertThat(status).as(service.outputs()).isZero();
        service.get("a").stop();
        assertThat(service.get("b").status()).isZero();
        assertThat(service.get(service.hasDealer() ? DEALER : "c").status()).isZero();
        markOutputs(service, CLIENT);
        service.assertNoLeak();
      } finally {
        service.kill();
      }
    }

    private void trainAndResume(String flags) throws IOException {
      hosts.succeed(party -> train(party) + flags);
      hosts.assertNoLeak();
      hosts.succeed(party -> train(party) + flags + " --resume");
    }

    private Markers writeModel(Hosts at) throws IOException {
      double[] matrix = floats(12, 20_000);
      double[] bias = floats(3, 20_000);
      double scalar = floats(1, 20_000)[0];
      long[] table = integers(4);
      long offset = integers(1)[0];
      OnnxGraph model =
          new OnnxGraph(
                  "p MatMul x matrix",
                  "q Add p bias",
                  "real Add q scalar",
                  "g Gather table ids",
                  "h Add g offset",
                  "whole Add h n")
              .reals("matrix", Tensor.of(matrix).reshape(4, 3))
              .reals("bias", Tensor.of(bias))
              .real("scalar", scalar)
              .integers("table", table)
              .integer("offset", offset);
      model.graph.addOutputBuilder().setName("real");
      addInput(model, "x", ElementType.FLOAT, 1, 4);
      addInput(model, "ids", ElementType.INT64, 2);
      addInput(model, "n", ElementType.INT64, 2);
      Path file = input(at, "a", "model.onnx");
      Files.move(model.write(file.getParent()), file);
      Markers weights = at.knownTo(List.of("a"));
      weights.reals(matrix).reals(bias).reals(scalar).integers(table).integers(offset);
      at.assertHas("a", "in", weights);
      return weights;
    }

    private void writeInputs(Hosts at, String client) throws IOException {
      double[] x = floats(4, 1000);
      long[] n = integers(2);
      Npy.write(Tensor.of(x).reshape(1, 4).plain(), input(at, client, "x.npy"));
      Npy.write(Tensor.ofLongs(3, 1).plain(), input(at, client, "ids.npy"));
      Npy.write(Tensor.ofLongs(n).plain(), input(at, client, "n.npy"));
      at.assertHas(client, "in", at.knownTo(List.of(client)).reals(x).integers(n));
    }

    private Path input(String party, String file) throws IOException {
      return input(hosts, party, file);
    }

    private static Path input(Hosts at, String member, String file) throws IOException {
      return Files.createDirectories(at.get(member).folder.resolve("in")).resolve(file);
    }

    private List<String> words(int count) {
      return Stream.generate(
              () ->
                  random
                      .ints(15, 'a', 'z' + 1)
                      .mapToObj(Character::toString)
                      .collect(Collectors.joining("", "Q", "")))
          .limit(count)
          .toList();
    }

    /** Twelve digits each, as many as {@code stats} prints. */
    private double[] amounts(int count) {
      return random
          .longs(count, 10_000_000_000L, 90_000_000_000L)
          .mapToDouble(digits -> (digits * 10 + 7) / 1e3)
          .toArray();
    }

    /** Their last bit is set, so that each has all its digits. */
    private double[] floats(int count, double low) {
      return random
          .doubles(count, low, 1.5 * low)
          .map(x -> Float.intBitsToFloat(Float.floatToIntBits((float) x) | 1))
          .toArray();
    }

    private long[] integers(int count) {
      return random.longs(count, 1L << 42, 1L << 43).toArray();
    }
  }

  private static String train(String party) {
    return "train --id id --label y --hidden 2 --epochs 1 --out model --report report.html"
        + " --data %s=in/train.csv".formatted(party);
  }

  private static String predict(String party, boolean withTable) {
    return "predict --model model --reveal-to a --out scores"
        + (withTable ? " --id id --data " + party + "=in/new.csv" : "");
  }

  private static void addInput(OnnxGraph model, String name, ElementType type, int... sizes) {
    var inputs = model.input(name, type).graph.getInputBuilderList();
    var shape = inputs.get(inputs.size() - 1).getTypeBuilder().getTensorTypeBuilder();
    Arrays.stream(sizes).forEach(size -> shape.getShapeBuilder().addDimBuilder().setDimValue(size));
  }

  private static void markOutputs(Hosts at, String client) {
    Path out = at.get(client).folder.resolve("out");
    at.knownTo(List.of(client))
        .reals(Npy.read(out.resolve("real.npy")).toDoubles())
        .integers(Npy.read(out.resolve("whole.npy")).toLongs());
  }

  private static List<String> repeated(List<String> texts, int rows) {
    return IntStream.range(0, rows).mapToObj(row -> texts.get(row % texts.size())).toList();
  }

  /** The first is so far from the mean that it is capped. */
  private static double[] withAFarOne(double[] amounts) {
    return DoubleStream.concat(DoubleStream.of(amounts[0] * 1234), Arrays.stream(amounts).skip(1))
        .toArray();
  }

  /** A column's values in a range of rows, less those that the default seed holds out. */
  private static double[] training(double[] column, int from, int to, int rows) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, rows).boxed().toList());
    Collections.shuffle(order, new Random(0));
    return order.stream()
        .skip(rows / 5)
        .filter(row -> row >= from && row < to)
        .mapToDouble(row -> column[row])
        .toArray();
  }
}
