package io.crypten4j.junit;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.platform.engine.ConfigurationParameters;

/** The configuration of the test's JVM, as JUnit reads it in a party's. */
final class InheritedParameters implements ConfigurationParameters {
  private final Function<String, Optional<String>> source;
  private final Map<String, Optional<String>> known = new ConcurrentHashMap<>();

  InheritedParameters(Function<String, Optional<String>> source) {
    this.source = source;
  }

  @Override
  public Optional<String> get(String key) {
    return known.computeIfAbsent(key, source);
  }

  @Override
  public Optional<Boolean> getBoolean(String key) {
    return get(key).map(Boolean::parseBoolean);
  }

  /** Only those that have been looked up, since the test's JVM cannot list the rest. */
  @Override
  public Set<String> keySet() {
    return known.keySet().stream().filter(key -> get(key).isPresent()).collect(Collectors.toSet());
  }

  @Override
  @SuppressWarnings("deprecation") // JUnit 5 still demands it.
  public int size() {
    return keySet().size();
  }
}
