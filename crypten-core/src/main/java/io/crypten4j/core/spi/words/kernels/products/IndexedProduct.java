package io.crypten4j.core.spi.words.kernels.products;

import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The work {@code out += a b} for each group, with every position spelled out in tables. One device
 * kernel can thus serve batched products, convolutions and their gradients.
 *
 * @param overlapping whether several entries of {@code out} may be the same word
 */
public record IndexedProduct(Indexed a, Indexed b, Indexed out, boolean overlapping) {
  /** Entry (i, j) of group g is {@code words[groups[g] + rows[i] + columns[j]]}. */
  public record Indexed(long[] words, int[] groups, int[] rows, int[] columns) {
    private static Indexed of(KernelOperand operand, int[] groups) {
      return new Indexed(operand.words(), groups, table(operand.rows()), table(operand.columns()));
    }

    private static Indexed of(KernelOperand operand, int groups) {
      return of(operand, IntStream.range(0, groups).map(operand::start).toArray());
    }

    private static int[] table(Axis axis) {
      int[] table = new int[axis.length()];
      if (table.length > 0) {
        axis.offsets(0, 0, table.length, table);
      }
      return table;
    }

    @Override
    public String toString() {
      return "Indexed[" + groups.length + "x" + rows.length + "x" + columns.length + "]";
    }
  }

  /** As {@link RingKernel#addProducts}. */
  public static IndexedProduct ofMatrices(
      Matrix a, int[] aOffsets, Matrix b, int[] bOffsets, long[] out, int offset) {
    a.requireMultipliableBy(b);
    KernelOperand sum = KernelOperand.of(Matrix.dense(out, offset, a.rows(), b.columns()));
    int each = a.rows() * b.columns();
    return new IndexedProduct(
        Indexed.of(KernelOperand.of(a), aOffsets),
        Indexed.of(KernelOperand.of(b), bOffsets),
        Indexed.of(sum, IntStream.range(0, aOffsets.length).map(i -> offset + i * each).toArray()),
        false);
  }

  public static IndexedProduct ofConvolution(
      ConvGeometry geometry, long[] input, long[] weight, long[] output) {
    return of(new Unfolding(geometry, input, weight, output).convolution(), false);
  }

  public static IndexedProduct ofWeightGradient(
      ConvGeometry geometry, long[] input, long[] output, long[] weight) {
    return of(new Unfolding(geometry, input, weight, output).weightGradient(), false);
  }

  /** Lets the worker add into a padded copy of the input, and then brings the sums back. */
  public static void addInputGradient(
      ConvGeometry geometry,
      long[] output,
      long[] weight,
      long[] input,
      Consumer<IndexedProduct> worker) {
    Unfolding unfolding = new Unfolding(geometry, input, weight, output);
    worker.accept(of(unfolding.inputGradient(), true));
    unfolding.storeInput();
  }

  private static IndexedProduct of(Product product, boolean overlapping) {
    int groups = product.groups();
    return new IndexedProduct(
        Indexed.of(product.a(), groups),
        Indexed.of(product.b(), groups),
        Indexed.of(product.out(), groups),
        overlapping);
  }

  public int groups() {
    return a.groups().length;
  }

  public int rows() {
    return a.rows().length;
  }

  public int depth() {
    return a.columns().length;
  }

  public int columns() {
    return b.columns().length;
  }
}
