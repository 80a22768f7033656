package io.crypten4j.inspector;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A name to run to, in any letter case: an operation's, or some levels of a layer's path. */
final class Target {
  private final String typed;
  private final List<String> levels;

  Target(String typed) {
    if (typed.isBlank()) {
      throw new IllegalArgumentException("give the name of a layer or of an operation to run to");
    }
    this.typed = typed.strip();
    this.levels = levels(this.typed);
  }

  static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static List<String> levels(String name) {
    return PartNames.levels(folded(name)).stream().map(String::strip).toList();
  }

  boolean matches(RecordedOperation node) {
    return matches(node.operation())
        || typed.equalsIgnoreCase(node.site().call())
        || matches(node.layerName());
  }

  /** A level such as {@code 0 Linear} also answers to each of its words. */
  boolean matches(String name) {
    List<String> path = levels(name);
    return IntStream.rangeClosed(0, path.size() - levels.size())
        .anyMatch(
            start ->
                IntStream.range(0, levels.size())
                    .allMatch(
                        i ->
                            (" " + path.get(start + i) + " ").contains(" " + levels.get(i) + " ")));
  }

  boolean isSameAs(@Nullable Target other) {
    return other != null && levels.equals(other.levels);
  }

  String typed() {
    return typed;
  }

  @Override
  public String toString() {
    return "'" + typed + "'";
  }
}
