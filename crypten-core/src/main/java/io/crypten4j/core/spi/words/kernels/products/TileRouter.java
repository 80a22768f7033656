package io.crypten4j.core.spi.words.kernels.products;

import java.util.function.Supplier;

/** Gives a {@link Tile} the products that repay it, and leaves the others to scalar code. */
public final class TileRouter implements Router {
  private static final int LEAST_UNPACKED_COLUMNS = 64;

  private final int leastSide;
  private final double multiplyAddCost;
  private final Multiplier tiled;
  private final Multiplier unpacked;

  /** Packs for the tile only if no side of the product is shorter than {@code leastSide}. */
  public TileRouter(Supplier<Tile> newTile, int leastSide, double multiplyAddCost) {
    ThreadLocal<Tile> tiles = ThreadLocal.withInitial(newTile);
    this.leastSide = leastSide;
    this.multiplyAddCost = multiplyAddCost;
    tiled = new TiledMultiplier(tiles);
    unpacked = (block, left, right, out) -> tiles.get().addUnpacked(block, left, right, out);
  }

  @Override
  public Multiplier route(Product product) {
    if (product.isTiny()) {
      return SCALAR.route(product);
    }
    if (product.shortestSide() >= leastSide) {
      return tiled;
    }
    return product.isThin() && hasLongRuns(product.wide()) ? unpacked : SCALAR.route(product);
  }

  @Override
  public double multiplyAddCost(double shortestSide) {
    return shortestSide >= leastSide ? multiplyAddCost : SCALAR.multiplyAddCost(shortestSide);
  }

  private static boolean hasLongRuns(Product product) {
    return product.columns() >= LEAST_UNPACKED_COLUMNS
        && product.b().columns().hasRuns()
        && product.out().columns().hasRuns();
  }
}
