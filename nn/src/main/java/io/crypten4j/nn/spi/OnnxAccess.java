package io.crypten4j.nn.spi;

import io.crypten4j.nn.Layer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the public face of an {@code OnnxModel} hides, for the library's services. */
public final class OnnxAccess {
  /** Set as that class is initialised, and so before there is a model to ask about. */
  private static @Nullable Function<Layer, CodedModel> coded;

  private OnnxAccess() {}

  public static void install(Function<Layer, CodedModel> ofModel) {
    coded = ofModel;
  }

  public static CodedModel coded(Layer onnxModel) {
    return Objects.requireNonNull(coded).apply(onnxModel);
  }
}
