package io.crypten4j.core.spi.words.kernels.products;

/** Gives blocks to a {@link Tile}, turned the way that wastes the least. */
final class TiledMultiplier implements Multiplier {
  // What moving a word costs, in multiply-adds: in a whole vector, or on its own.
  private static final int RUN_COST = 3;
  private static final int SCATTERED_COST = 12;

  private final ThreadLocal<Tile> tiles;

  TiledMultiplier(ThreadLocal<Tile> tiles) {
    this.tiles = tiles;
  }

  @Override
  public Product orient(Product product) {
    Product transposed = product.transposed();
    return cost(transposed) < cost(product) ? transposed : product;
  }

  private double cost(Product product) {
    double rows = BlockedKernel.roundUp(product.rows(), Tile.ROWS);
    double columns = BlockedKernel.roundUp(product.columns(), tiles.get().width());
    double depth = product.depth();
    double left = rows * depth * Math.ceil(columns / Block.MAX_COLUMNS);
    double right = depth * columns * Math.ceil(rows / Block.MAX_ROWS);
    double out = rows * columns * Math.ceil(depth / Block.MAX_DEPTH);
    return rows * depth * columns
        + left * moveCost(product.a())
        + right * moveCost(product.b())
        + out * moveCost(product.out());
  }

  private static int moveCost(KernelOperand operand) {
    return operand.columns().hasRuns() ? RUN_COST : SCATTERED_COST;
  }

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    Tile tile = tiles.get();
    tile.packRight(block, right);
    for (int i = 0; i < block.rows; i += Tile.ROWS) {
      tile.addRows(block, i, left, out);
    }
  }
}
