package io.crypten4j.inspector;

import com.google.gson.JsonObject;
import io.crypten4j.core.Settings;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Answers the page's questions, and carries out its commands. */
record Api(RecordedRun run) {
  private static final int MAX_NODES = 500;
  private static final int MAX_VALUES = 1000;

  /** What the page may ask for. Each action uses some of the fields. */
  record Command(
      @Nullable String action,
      @Nullable String name,
      Watchpoint.@Nullable Kind kind,
      @Nullable Double bound,
      int id,
      int bits) {}

  /** Empty if there is no such view. */
  Optional<JsonObject> view(String name, Map<String, String> query) {
    Views views = new Views(run);
    int from = number(query, "from").orElse(0);
    int count = number(query, "count").orElse(Integer.MAX_VALUE);
    return Optional.ofNullable(
        switch (name) {
          case "state" -> views.state();
          case "names" -> views.names(query.getOrDefault("typed", ""));
          case "layers" -> views.layers(required(query, "graph"));
          case "nodes" ->
              views.nodes(
                  required(query, "graph"),
                  number(query, "layer"),
                  query.getOrDefault("sort", ""),
                  from,
                  Math.min(count, MAX_NODES));
          case "tensor" ->
              views.tensor(
                  required(query, "graph"),
                  required(query, "node"),
                  from,
                  Math.min(count, MAX_VALUES));
          default -> null;
        });
  }

  /** Returns whether the user wants to leave, which must wait until they have their reply. */
  boolean obey(Command command) {
    Controls controls = run.controls();
    String action = Objects.requireNonNullElse(command.action(), "");
    if (action.equals("exit")) {
      return true;
    }
    if (!run.setup().simulated()) {
      throw new IllegalArgumentException("a real session cannot be paused or watched");
    }
    switch (action) {
      case "step" -> controls.step();
      case "pause" -> controls.pauseSoon();
      case "stepTraining" -> controls.stepTraining();
      case "continue" -> controls.runOn();
      case "runTo" -> controls.runTo(new Target(Objects.requireNonNullElse(command.name(), "")));
      case "restart" -> restart(command.bits());
      case "watch" -> controls.watch(kind(command), command.bound());
      case "unwatch" -> controls.unwatch(command.id());
      default -> throw new IllegalArgumentException("there is no action '" + action + "'");
    }
    return false;
  }

  private void restart(int bits) {
    if (!run.setup().canRestart()) {
      throw new IllegalArgumentException("this run cannot be restarted; start its program again");
    }
    run.controls()
        .leave(OptionalInt.of(Settings.defaults().withFractionalBits(bits).fractionalBits()));
  }

  private static Watchpoint.Kind kind(Command command) {
    Watchpoint.Kind kind = command.kind();
    if (kind == null) {
      throw new IllegalArgumentException(
          "a watchpoint's kind is overflow, domain, error, zeroGradient or value");
    }
    return kind;
  }

  private static int required(Map<String, String> query, String name) {
    return number(query, name)
        .orElseThrow(() -> new IllegalArgumentException(name + " is missing"));
  }

  private static OptionalInt number(Map<String, String> query, String name) {
    String text = query.get(name);
    if (text == null) {
      return OptionalInt.empty();
    }
    if (!text.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(name + " is '" + text + "'; expected a whole number");
    }
    return OptionalInt.of(Integer.parseInt(text));
  }
}
