package io.crypten4j.nn;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The names under which an inspector will see a model's layers, as far as they are known before it
 * runs.
 */
final class LayerNames {
  private LayerNames() {}

  static List<String> of(Layer model) {
    if (model instanceof Sequential) {
      return inside(model, "").toList();
    }
    Stream<String> parts = model.children().values().stream().flatMap(child -> of(child).stream());
    return Stream.concat(kind(model).stream(), parts).toList();
  }

  private static Stream<String> inside(Layer layer, String prefix) {
    if (!(layer instanceof Sequential sequence)) {
      return Stream.empty();
    }
    return sequence.children().entrySet().stream()
        .flatMap(
            child -> {
              String name =
                  prefix
                      + child.getKey()
                      + kind(child.getValue()).map(kind -> " " + kind).orElse("");
              return Stream.concat(Stream.of(name), inside(child.getValue(), name + "/"));
            });
  }

  /** Functions are named by their operations, and sequences and imported models by their parts. */
  private static Optional<String> kind(Layer layer) {
    Class<?> type = layer.getClass();
    boolean named =
        !type.isSynthetic()
            && !type.isAnonymousClass()
            && type != Sequential.class
            && !type.getPackageName().equals(LayerNames.class.getPackageName() + ".onnx");
    return named ? Optional.of(type.getSimpleName()) : Optional.empty();
  }
}
