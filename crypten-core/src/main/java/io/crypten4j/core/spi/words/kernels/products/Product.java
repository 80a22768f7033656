package io.crypten4j.core.spi.words.kernels.products;

/**
 * The work {@code out += a b}, once for each group. Entries of {@code out} may share a word only
 * within one run of {@code rowGrain} rows and {@code columnGrain} columns, so threads divide the
 * work at multiples of these.
 */
public record Product(
    KernelOperand a,
    KernelOperand b,
    KernelOperand out,
    int groups,
    int rowGrain,
    int columnGrain) {
  private static final int TINY_WORK = 1 << 13;
  private static final int LEAST_PACKED_SIDE = 3;

  int rows() {
    return a.rows().length();
  }

  int depth() {
    return a.columns().length();
  }

  int columns() {
    return b.columns().length();
  }

  int shortestSide() {
    return Math.min(depth(), Math.min(rows(), columns()));
  }

  /** The number of multiply-adds. */
  public double work() {
    return (double) groups * rows() * depth() * columns();
  }

  /** Whether each group is done before packing would have begun. */
  boolean isTiny() {
    return work() < (double) TINY_WORK * groups;
  }

  /** Whether some operand's words are used too few times to repay packing. */
  boolean isThin() {
    return shortestSide() < LEAST_PACKED_SIDE;
  }

  /** The work of one group. */
  Product group(int group) {
    return new Product(a.group(group), b.group(group), out.group(group), 1, rowGrain, columnGrain);
  }

  /** The same work with rows and columns exchanged. */
  Product transposed() {
    return new Product(
        b.transposed(), a.transposed(), out.transposed(), groups, columnGrain, rowGrain);
  }

  /** The same work with no more rows than columns. */
  Product wide() {
    return rows() > columns() ? transposed() : this;
  }
}
