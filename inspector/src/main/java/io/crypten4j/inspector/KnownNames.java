package io.crypten4j.inspector;

import io.crypten4j.autograd.Tensor;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one can run to: the parts of the program's models, and all that any of its runs has shown.
 */
final class KnownNames {
  private static final int MAX_NAMES = 100_000;
  private static final int OFFERED = 500;
  private static final int SIMILAR = 3;

  private final Set<String> ofModels = new LinkedHashSet<>();
  private final Set<String> layers = new LinkedHashSet<>();
  private final Set<String> operations = new LinkedHashSet<>();
  private final Set<String> layersOfThisRun = new HashSet<>();
  private boolean complete;

  synchronized void addModel(List<String> parts) {
    parts.forEach(part -> add(ofModels, String.join("/", PartNames.levels(part))));
  }

  synchronized void ran(RecordedOperation node) {
    add(layers, node.layerName());
    add(layersOfThisRun, node.layerName());
    add(operations, node.operation());
    add(operations, node.site().call());
  }

  private static void add(Set<String> names, String name) {
    if (names.size() < MAX_NAMES && !name.isEmpty()) {
      names.add(name);
    }
  }

  synchronized void runBegins() {
    layersOfThisRun.clear();
  }

  /** A whole run has shown which of the models' parts do anything. */
  synchronized void runFinished() {
    complete = true;
  }

  private Stream<String> all() {
    return Stream.of(complete ? Set.<String>of() : ofModels, layers, operations)
        .flatMap(Set::stream)
        .distinct();
  }

  synchronized int changes() {
    return ofModels.size() + layers.size() + operations.size();
  }

  /** The first names that hold this text. A model may have thousands. */
  synchronized List<String> containing(String text) {
    String part = Target.folded(text.strip().replaceFirst("^/", ""));
    return all().filter(name -> Target.folded(name).contains(part)).limit(OFFERED).toList();
  }

  synchronized boolean has(Target target) {
    return all().anyMatch(target::matches);
  }

  /** Why running to it would be in vain, as far as is known. */
  synchronized Optional<String> objection(
      Target target, @Nullable RecordedOperation at, boolean repeats) {
    if (has(target)) {
      boolean passed = !repeats && at != null && !target.matches(at) && hasRun(target);
      return passed ? Optional.of(target + " has already run.") : Optional.empty();
    }
    if (!complete && (ofModels.isEmpty() || isTensorMethod(target))) {
      return Optional.empty();
    }
    List<String> similar = similar(target);
    return Optional.of(
        "No layer or operation is called "
            + target
            + "."
            + (similar.isEmpty() ? "" : " Did you mean " + String.join(" or ", similar) + "?"));
  }

  private boolean hasRun(Target target) {
    return ofModels.stream()
        .filter(target::matches)
        .reduce((earlier, later) -> later)
        .map(Target::new)
        .filter(last -> layersOfThisRun.stream().anyMatch(last::matches))
        .isPresent();
  }

  private static boolean isTensorMethod(Target target) {
    return Stream.of(Tensor.class.getMethods()).map(Method::getName).anyMatch(target::matches);
  }

  /** Those with the most of its pairs of letters, if that is at least half. */
  private List<String> similar(Target target) {
    String text = Target.folded(target.typed());
    List<String> pairs =
        IntStream.range(0, text.length() - 1).mapToObj(i -> text.substring(i, i + 2)).toList();
    Map<String, Long> shared = new LinkedHashMap<>();
    all()
        .forEach(
            name -> shared.put(name, pairs.stream().filter(Target.folded(name)::contains).count()));
    long most = shared.values().stream().max(Long::compare).orElse(0L);
    return shared.entrySet().stream()
        .filter(name -> name.getValue() == most && 2 * most >= Math.max(1, pairs.size()))
        .map(Map.Entry::getKey)
        .limit(SIMILAR)
        .toList();
  }
}
