package io.crypten4j.core.spi.words.kernels.products;

/** Gives each product to the multiplier that suits its shape. */
public interface Router {
  /** The choice for the ring without the Vector API. */
  Router SCALAR = ScalarMultiplier::orDirect;

  Multiplier route(Product product);

  /** About how many cycles a multiply-add takes in a product with no side shorter than this. */
  default double multiplyAddCost(double shortestSide) {
    return 1;
  }
}
