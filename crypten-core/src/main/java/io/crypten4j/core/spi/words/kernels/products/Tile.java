package io.crypten4j.core.spi.words.kernels.products;

/** Multiplies a few rows at a time in vector registers. It has buffers, so it serves one thread. */
public interface Tile {
  int ROWS = 4;

  /** The number of columns that are multiplied together. */
  int width();

  /** Packs the block's right operand, which then stays in the second-level cache. */
  void packRight(Block block, long[] right);

  /** Adds up to {@link #ROWS} rows of the product, from row {@code first} of the block. */
  void addRows(Block block, int first, long[] left, long[] out);

  /** Adds a whole block without packing. Its columns' offsets must increase, mostly by one. */
  void addUnpacked(Block block, long[] left, long[] right, long[] out);
}
