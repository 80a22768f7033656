package io.crypten4j.core.internal.mpc;

import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.Rows;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A map of secret vectors with public coefficients, which each party applies to its own shares. It
 * is data, so that every protocol can apply it to its own kind of share. Operands are read in
 * row-major order.
 */
public sealed interface LinearMap {
  /** The length of the result, given that of the first operand. */
  int length(int operandLength);

  /** A map whose coefficients are all 0 or 1, which therefore suits any kind of addition. */
  sealed interface Rearrangement extends LinearMap {
    /** Whether two elements may land in one place. */
    boolean adds();

    /** It does not write to the operands, but may return one of them. */
    long[] apply(List<long[]> operands, Addition addition);
  }

  /** The operand as it is. */
  record Copy() implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return operandLength;
    }

    @Override
    public boolean adds() {
      return false;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      return operands.get(0);
    }
  }

  /** The elements that a layout picks. */
  record View(Layout part) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return part.numel();
    }

    @Override
    public boolean adds() {
      return false;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      return part.read(operands.get(0));
    }
  }

  /** The transpose of a view: zeros, plus each element in its place. */
  record Scatter(Layout places, int size) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return size;
    }

    @Override
    public boolean adds() {
      return true;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      return places.scatter(operands.get(0), size, addition);
    }
  }

  /** The rows that an index names. */
  record Gather(Rows rows, int[] index) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return rows.outer() * index.length * rows.inner();
    }

    @Override
    public boolean adds() {
      return false;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      return rows.take(operands.get(0), index);
    }
  }

  /** The transpose of gathers: zeros, plus each operand's rows where its own index says. */
  record Spread(Rows rows, List<int[]> indices) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return rows.outer() * rows.count() * rows.inner();
    }

    @Override
    public boolean adds() {
      return true;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      long[] sum = new long[length(0)];
      for (int i = 0; i < indices.size(); i++) {
        rows.spread(operands.get(i), indices.get(i), addition, sum);
      }
      return sum;
    }
  }

  /** Each row plus all rows before it. */
  record RunningSums(Rows rows) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return operandLength;
    }

    @Override
    public boolean adds() {
      return true;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      return rows.runningSums(operands.get(0), addition);
    }
  }

  /** Each operand is this many blocks, and each block of the result joins one from each. */
  record Concat(int blocks, int size) implements Rearrangement {
    @Override
    public int length(int operandLength) {
      return size;
    }

    @Override
    public boolean adds() {
      return false;
    }

    @Override
    public long[] apply(List<long[]> operands, Addition addition) {
      long[] joined = new long[size];
      for (int block = 0, at = 0; block < blocks; block++) {
        for (long[] operand : operands) {
          int run = operand.length / blocks;
          System.arraycopy(operand, block * run, joined, at, run);
          at += run;
        }
      }
      return joined;
    }

    /**
     * The work of joining views of whole vectors, such as their openings. It holds no operand,
     * whose shares may be freed meanwhile.
     */
    public Supplier<long[]> ofViews(List<Operand> operands, IntFunction<long[]> vectors) {
      List<Layout> views = operands.stream().map(Operand::layout).toList();
      return () ->
          apply(
              IntStream.range(0, views.size())
                  .mapToObj(i -> views.get(i).read(vectors.apply(i)))
                  .toList(),
              Addition.RING);
    }
  }

  /** {@code x * factor + offset}. */
  record Affine(long factor, long offset) implements LinearMap {
    @Override
    public int length(int operandLength) {
      return operandLength;
    }
  }

  /** {@code a * first + b * second}. */
  record Combination(long first, long second) implements LinearMap {
    @Override
    public int length(int operandLength) {
      return operandLength;
    }
  }

  /** Each element times the public one in its place. */
  record Scaling(long[] factors, Layout layout) implements LinearMap {
    @Override
    public int length(int operandLength) {
      return operandLength;
    }
  }

  /** A matrix product or a convolution with a public tensor, on the left or on the right. */
  record PublicProduct(Bilinear product, long[] known, Layout layout, boolean knownFirst, int size)
      implements LinearMap {
    @Override
    public int length(int operandLength) {
      return size;
    }

    /** Adds the product of words that are laid out as the public ones with words in a view. */
    public void addTo(long[] out, RingKernel kernel, long[] factor, long[] words, Layout view) {
      if (knownFirst) {
        product.addTo(out, kernel, factor, layout, words, view);
      } else {
        product.addTo(out, kernel, words, view, factor, layout);
      }
    }
  }
}
