package io.crypten4j.inspector;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.crypten4j.core.spi.tensor.Observation;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as the JSON that the page reads. Each method takes the run's lock. */
record Views(RecordedRun run) {
  static final Gson JSON =
      new GsonBuilder()
          .serializeNulls()
          .registerTypeAdapter(double.class, (JsonSerializer<Double>) (v, t, c) -> number(v))
          .registerTypeAdapter(Double.class, (JsonSerializer<Double>) (v, t, c) -> number(v))
          .create();

  private static JsonElement number(double value) {
    return Double.isFinite(value) ? new JsonPrimitive(value) : JsonNull.INSTANCE;
  }

  JsonObject state() {
    Controls.State controls = run.controls().state();
    KnownNames names = run.controls().names();
    int namesKnown = names.changes();
    List<String> offered = names.containing("");
    synchronized (run) {
      JsonObject state = object(run.setup());
      OperationCost cost = run.cost();
      // A real session's steps finish after they are planned, so its time changes by itself.
      state.addProperty(
          "revision",
          Integer.toUnsignedLong(
              Objects.hash(
                  System.identityHashCode(run),
                  run.operations(),
                  controls.changes(),
                  namesKnown,
                  cost)));
      state.addProperty("status", controls.status().name().toLowerCase(Locale.ROOT));
      state.addProperty("reason", controls.reason());
      state.add("at", place(controls.at()));
      state.addProperty("steps", run.steps());
      put(state, "names", offered);
      put(state, "totals", costs(cost, run.operations()));
      put(state, "graphs", run.graphs().stream().map(Views::summary).toList());
      put(state, "loss", run.losses());
      put(state, "watchpoints", controls.watchpoints());
      put(state, "advice", run.advice().orElse(null));
      return state;
    }
  }

  JsonObject names(String typed) {
    return object(Map.of("names", run.controls().names().containing(typed)));
  }

  static JsonElement place(@Nullable RecordedOperation node) {
    return JSON.toJsonTree(
        node == null ? null : Map.of("graph", node.graph().id(), "node", node.index()));
  }

  private static JsonObject summary(RecordedGraph graph) {
    JsonObject summary = costs(OperationCost.of(graph.nodes()), graph.nodes().size());
    summary.addProperty("id", graph.id());
    summary.addProperty("title", graph.title() + (graph.runs() > 1 ? " and its repeats" : ""));
    summary.addProperty("runs", graph.runs());
    return summary;
  }

  JsonObject layers(int graphId) {
    synchronized (run) {
      return object(Map.of("layers", graph(graphId).layers().stream().map(Views::layer).toList()));
    }
  }

  private static JsonObject layer(List<RecordedOperation> nodes) {
    RecordedOperation first = nodes.get(0);
    List<Stats> stats =
        nodes.stream().map(RecordedOperation::stats).filter(Objects::nonNull).toList();
    Optional<Stats> worst = stats.stream().reduce(Stats::worst);
    JsonObject layer = costs(OperationCost.of(nodes), nodes.size());
    layer.addProperty("id", first.graph().layerOf(first));
    put(layer, "path", first.site().path());
    layer.addProperty("first", first.index());
    put(layer, "headroom", worst.map(Stats::headroom).orElse(null));
    put(layer, "error", worst.map(Stats::error).orElse(null));
    layer.addProperty("alerts", stats.stream().filter(Stats::isAlarming).count());
    return layer;
  }

  JsonObject nodes(int graphId, OptionalInt layer, String sort, int from, int count) {
    synchronized (run) {
      RecordedGraph graph = graph(graphId);
      List<RecordedOperation> nodes =
          layer.isEmpty() ? graph.nodes() : element("layer", graph.layers(), layer.getAsInt());
      List<JsonObject> page = sorted(nodes, sort).skip(from).limit(count).map(Views::node).toList();
      return object(Map.of("total", nodes.size(), "nodes", page));
    }
  }

  private static Stream<RecordedOperation> sorted(List<RecordedOperation> nodes, String sort) {
    ToDoubleFunction<RecordedOperation> weight =
        switch (sort) {
          case "" -> node -> 0;
          case "seconds" -> node -> node.cost().seconds();
          case "bytes" -> node -> (double) node.cost().bytes();
          case "rounds" -> node -> (double) node.cost().rounds();
          case "error" -> node -> figure(node, Stats::error);
          case "headroom" -> node -> figure(node, stats -> -stats.headroom());
          default ->
              throw new IllegalArgumentException(
                  "sort is '" + sort + "'; expected seconds, bytes, rounds, error or headroom");
        };
    // Weighed once, since times may change while they are sorted.
    double[] weights = nodes.stream().mapToDouble(weight).toArray();
    return IntStream.range(0, weights.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -weights[i]))
        .map(nodes::get);
  }

  private static double figure(RecordedOperation node, ToDoubleFunction<Stats> part) {
    Stats stats = node.stats();
    return Stats.larger(
        Double.NEGATIVE_INFINITY, stats == null ? Double.NaN : part.applyAsDouble(stats));
  }

  private static JsonObject node(RecordedOperation node) {
    JsonObject json = object(node.cost());
    json.addProperty("index", node.index());
    json.addProperty("op", node.operation());
    json.addProperty("layer", node.graph().layerOf(node));
    put(json, "phase", node.site().phase());
    json.addProperty("call", node.site().call());
    json.addProperty("line", node.site().line());
    put(json, "inputs", node.inputs());
    put(json, "users", node.users());
    Observation.Output output = node.output();
    put(json, "shape", output == null ? null : output.shape().toArray());
    put(json, "dtype", output == null ? null : output.dtype().name().toLowerCase(Locale.ROOT));
    json.addProperty("bits", output == null ? 0 : output.fractionalBits());
    put(json, "stats", node.stats());
    return json;
  }

  JsonObject tensor(int graphId, int index, int from, int count) {
    synchronized (run) {
      RecordedOperation node = element("node", graph(graphId).nodes(), index);
      Snapshot snapshot = node.snapshot();
      Observation.Output output = node.output();
      if (snapshot == null || output == null) {
        throw new IllegalArgumentException(
            run.setup().simulated()
                ? node.operation() + " gives no tensor"
                : "a real session shows no values");
      }
      Snapshot.Values values = snapshot.values();
      int size = output.shape().numel();
      int start = Math.min(from, size);
      int end = start + Math.min(count, size - start);
      JsonObject tensor = new JsonObject();
      put(tensor, "shape", output.shape().toArray());
      tensor.addProperty("size", size);
      put(tensor, "histogram", snapshot.histogram());
      tensor.addProperty("worst", snapshot.worst());
      tensor.addProperty("from", start);
      tensor.addProperty("kept", values != null);
      double[] none = {};
      put(
          tensor,
          "values",
          values == null ? none : Arrays.copyOfRange(values.simulated(), start, end));
      put(tensor, "exact", values == null ? none : Arrays.copyOfRange(values.exact(), start, end));
      return tensor;
    }
  }

  private RecordedGraph graph(int id) {
    return run.graphs().stream()
        .filter(graph -> graph.id() == id)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no graph " + id + " now"));
  }

  private static <T> T element(String what, List<T> all, int index) {
    if (index >= all.size()) {
      throw new IllegalArgumentException(
          what + " is " + index + "; expected 0 to " + (all.size() - 1));
    }
    return all.get(index);
  }

  private static JsonObject costs(OperationCost cost, long operations) {
    JsonObject json = object(cost);
    json.addProperty("operations", operations);
    return json;
  }

  private static JsonObject object(Object value) {
    return JSON.toJsonTree(value).getAsJsonObject();
  }

  private static void put(JsonObject json, String name, @Nullable Object value) {
    json.add(name, JSON.toJsonTree(value));
  }
}
