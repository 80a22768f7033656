package io.crypten4j.core.spi.words.kernels.products;

import io.crypten4j.core.spi.words.ring.Matrix;

/** A matrix product with one or two levels of Strassen's method. */
final class Strassen {
  private Strassen() {}

  /** The number of levels, from none to two, with which the product is quickest. */
  static int levels(int rows, int depth, int columns, Router router) {
    int best = 0;
    double least = BlockedKernel.cost(rows, depth, columns, router);
    int shortest = Math.min(depth, Math.min(rows, columns));
    for (int levels = 1, products = 7; levels <= 2 && shortest >> levels > 0; levels++) {
      double parts = 1 << levels;
      double cost =
          SplitProduct.cost(products, rows / parts, depth / parts, columns / parts, router);
      if (cost < least) {
        least = cost;
        best = levels;
      }
      products *= 7;
    }
    return best;
  }

  /** The rows, steps and columns that are left over from halving are multiplied directly. */
  static void add(Matrix a, Matrix b, Matrix out, int levels, BlockedKernel kernel) {
    int rows = a.rows() >> levels << levels;
    int depth = a.columns() >> levels << levels;
    int columns = b.columns() >> levels << levels;
    FastAlgorithm outer = FastAlgorithm.STRASSEN;
    FastAlgorithm inner = levels == 2 ? outer : FastAlgorithm.NONE;
    new SplitProduct(
            split(a, levels, outer.left(), inner.left()),
            split(b, levels, outer.right(), inner.right()),
            split(out, levels, outer.out(), inner.out()),
            1)
        .addWith(kernel);
    kernel.add(
        a.slice(0, rows, depth, a.columns()),
        b.slice(depth, b.rows(), 0, columns),
        out.slice(0, rows, 0, columns));
    kernel.add(
        a.slice(0, rows, 0, a.columns()),
        b.slice(0, b.rows(), columns, b.columns()),
        out.slice(0, rows, columns, b.columns()));
    kernel.add(
        a.slice(rows, a.rows(), 0, a.columns()), b, out.slice(rows, a.rows(), 0, b.columns()));
  }

  private static SplitOperand split(Matrix matrix, int levels, Transform outer, Transform inner) {
    int rows = matrix.rows() >> levels;
    int columns = matrix.columns() >> levels;
    int[] parts = new int[outer.inputs() * inner.inputs()];
    for (int i = 0; i < parts.length; i++) {
      int quadrant = i / inner.inputs();
      int within = i % inner.inputs();
      int down = quadrant / 2 * levels + within / 2;
      int across = quadrant % 2 * levels + within % 2;
      parts[i] = down * rows * matrix.rowStride() + across * columns * matrix.columnStride();
    }
    return new SplitOperand(
        KernelOperand.of(matrix.slice(0, rows, 0, columns)), parts, outer, inner);
  }
}
