package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import java.util.List;

/** Tensors that grow, and take part in a product each time. Only what is new is opened. */
public final class Caches {
  private Caches() {}

  /** Joins the parts, each of which is opened under a mask unless it has been. */
  public static Value extend(List<Value> parts, int dim) {
    List<Value> filled = parts.stream().filter(part -> part.shape().numel() > 0).toList();
    if (filled.isEmpty()) {
      return Movement.cat(parts, dim);
    }
    return opened(Movement.cat(filled.stream().map(Caches::opened).toList(), dim));
  }

  /**
   * A reshape that keeps the opening even where it must copy. The dealer learns only the shapes.
   */
  public static Value reshape(Value x, Shape shape) {
    boolean copies = x.layout().reshape(shape) == null;
    return Movement.reshape(copies ? opened(Movement.part(x, 0, 0, x.shape().size(0))) : x, shape);
  }

  private static Value opened(Value given) {
    if (!((Precision.isActive(given) ? given : Precision.rounded(given)) instanceof Secret x)) {
      return given;
    }
    return x.context()
        .transcript()
        .recordQuietly(
            () -> "mask " + x.shape(),
            () -> {
              x.context().backend().maskAhead(x.limbs().high().operand().base());
              if (x.limbs().hasLow()) {
                x.context().backend().maskAhead(x.limbs().low().operand().base());
              }
              return x;
            });
  }
}
