package io.crypten4j.core.keeper;

import io.crypten4j.core.Placed;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The requests that this party agrees to serve in one session. A request runs only if every party
 * has added a handler for its type.
 */
public final class Handlers {
  private final Map<String, Function<Placed<Object>, Optional<?>>> byName = new TreeMap<>();
  private boolean agreed;

  Handlers() {}

  /**
   * Adds the program that every party runs for a request of this type. It gets a handle on the
   * input, which lives at the requester. What it returns there, such as the value of {@code
   * revealTo(input.party())}, is the request's result; what it returns elsewhere is dropped.
   *
   * <p>Code that may fail at one party alone belongs in a supplier, or in a function given to the
   * handle. Elsewhere its failure puts the parties out of step, which costs a new session.
   */
  @SuppressWarnings("unchecked") // A request's type has vouched for its input.
  public <I, O> void add(RequestType<I, O> type, Function<Placed<I>, Optional<O>> handler) {
    if (agreed) {
      throw new IllegalStateException("handlers can be added only while a session is set up");
    }
    if (byName.putIfAbsent(type.name(), input -> handler.apply((Placed<I>) input)) != null) {
      throw new IllegalArgumentException("there are two handlers for '" + type.name() + "'");
    }
  }

  /** Ends the adding, and gives the names. */
  Set<String> seal() {
    agreed = true;
    return byName.keySet();
  }

  Optional<Function<Placed<Object>, Optional<?>>> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }
}
