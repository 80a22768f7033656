package io.crypten4j.core.spi.words.kernels.products;

/** The arithmetic of one block. */
public interface Multiplier {
  /** The product or its transpose, whichever this multiplier does faster. */
  default Product orient(Product product) {
    return product.wide();
  }

  void add(Block block, long[] left, long[] right, long[] out);
}
