package io.crypten4j.nn.onnx;

import io.crypten4j.nn.onnx.internal.adapters.Adapters;
import io.crypten4j.nn.onnx.internal.adapters.WeightProduct;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/**
 * Low-rank adapters (Hu et al., ICLR 2022) for an imported model: a chosen product {@code x W}
 * becomes {@code x W + (alpha / rank) x A B}, and only A and B are trained.
 */
public final class Lora {
  /** Every party draws the same first values. They are public until the first secret step. */
  private static final long SEED = 1;

  /** A node that multiplies by a constant matrix. */
  public static final class Product {
    private final WeightProduct found;

    private Product(WeightProduct found) {
      this.found = found;
    }

    /** The node's name. */
    public String node() {
      return Graphs.name(found.node());
    }

    /** The matrix's name. */
    public String weight() {
      return found.weight();
    }

    /** The number of features that go in. */
    public int inputs() {
      return found.inputs();
    }

    /** The number of features that come out. */
    public int outputs() {
      return found.outputs();
    }

    @Override
    public String toString() {
      return "%s: %s, %d to %d".formatted(node(), weight(), inputs(), outputs());
    }
  }

  private Lora() {}

  /** The products that can take an adapter, in the graph's order. */
  public static List<Product> products(OnnxModel model) {
    return WeightProduct.of(model.file().architecture().getGraph()).stream()
        .map(Product::new)
        .toList();
  }

  /**
   * A new model that computes what this one does, with an adapter on each chosen product. Its
   * parameters are the adapters, named {@code NODE.lora_A} and {@code NODE.lora_B}. The other
   * weights are frozen, as its buffers, and keep their shares.
   *
   * @throws IllegalArgumentException if no product is chosen; the message lists some
   */
  public static OnnxModel adapt(
      OnnxModel model, int rank, double alpha, Predicate<Product> chosen) {
    if (rank < 1 || rank > 1024 || !(alpha > 0 && alpha <= 256.0 * rank)) {
      throw new IllegalArgumentException(
          "the rank is %d and alpha is %s; expected 1 to 1024, and a positive number of up to 256 times the rank"
              .formatted(rank, alpha));
    }
    List<Product> all = products(model);
    List<WeightProduct> adapted =
        all.stream().filter(chosen).map(product -> product.found).toList();
    if (adapted.isEmpty()) {
      throw new IllegalArgumentException(
          "none of the model's %d products with a constant matrix was chosen. They begin with %s"
              .formatted(all.size(), all.subList(0, Math.min(8, all.size()))));
    }
    Adapters adapters =
        new Adapters(model.file().architecture(), adapted, rank, alpha / rank, new Random(SEED));
    return model.rewritten(adapters.model(), adapters.values());
  }
}
