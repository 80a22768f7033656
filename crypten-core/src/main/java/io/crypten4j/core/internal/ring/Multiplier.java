package io.crypten4j.core.internal.ring;

/** The arithmetic of one block. */
interface Multiplier {
  /** The product or its transpose, whichever this multiplier does faster. */
  default Product orient(Product product) {
    return product.wide();
  }

  void add(Block block, long[] left, long[] right, long[] out);
}
