package io.crypten4j.core.spi.words.kernels.products;

/**
 * A part of a product that fits the cache, as tables of offsets. With them, {@code a(i, k)} is at
 * {@code leftRows[i] + leftSteps[k]}, {@code b(k, j)} at {@code rightSteps[k] + rightColumns[j]}
 * and {@code out(i, j)} at {@code outRows[i] + outColumns[j]}. Each thread reuses one.
 */
public final class Block {
  public static final int MAX_ROWS = 1024;
  public static final int MAX_DEPTH = 256;
  public static final int MAX_COLUMNS = 256;

  public final int[] leftRows = new int[MAX_ROWS];
  public final int[] leftSteps = new int[MAX_DEPTH];
  public final int[] rightSteps = new int[MAX_DEPTH];
  public final int[] rightColumns = new int[MAX_COLUMNS];
  public final int[] outRows = new int[MAX_ROWS];
  public final int[] outColumns = new int[MAX_COLUMNS];
  public int rows;
  public int depth;
  public int columns;

  void selectRows(Product product, int group, int first, int count) {
    rows = count;
    product.a().rows().offsets(product.a().start(group), first, count, leftRows);
    product.out().rows().offsets(product.out().start(group), first, count, outRows);
  }

  void selectColumns(Product product, int group, int first, int count) {
    columns = count;
    product.b().columns().offsets(product.b().start(group), first, count, rightColumns);
    product.out().columns().offsets(0, first, count, outColumns);
  }

  void selectSteps(Product product, int first, int count) {
    depth = count;
    product.a().columns().offsets(0, first, count, leftSteps);
    product.b().rows().offsets(0, first, count, rightSteps);
  }
}
