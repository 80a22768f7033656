package io.crypten4j.core.spi.words.kernels.products;

/** Multiplies in place, for products so small or thin that packing would not pay. */
enum DirectMultiplier implements Multiplier {
  /** Runs along the depth: for a right operand whose columns are long or lie along memory. */
  DOTS {
    @Override
    void addRow(Block block, int i, long[] left, long[] right, long[] out) {
      int j = 0;
      for (; j + 4 <= block.columns; j += 4) {
        addFourDots(block, i, j, left, right, out);
      }
      for (; j < block.columns; j++) {
        addDot(block, i, j, left, right, out);
      }
    }
  },

  /** Runs along the columns, adding multiples of the right operand's rows. */
  ROWS {
    @Override
    void addRow(Block block, int i, long[] left, long[] right, long[] out) {
      int k = 0;
      for (; k + 3 <= block.depth; k += 3) {
        addThreeMultiples(block, i, k, left, right, out);
      }
      for (; k < block.depth; k++) {
        addMultiple(block, i, k, left, right, out);
      }
    }
  };

  private static final int LONG_LOOP = 16;

  static Multiplier of(Product product) {
    Product wide = product.wide();
    if (wide.depth() < LONG_LOOP || wide.columns() < LONG_LOOP) {
      return wide.depth() > wide.columns() ? DOTS : ROWS;
    }
    return wide.b().rows().pitch() < wide.b().columns().pitch() ? DOTS : ROWS;
  }

  @Override
  public void add(Block block, long[] left, long[] right, long[] out) {
    for (int i = 0; i < block.rows; i++) {
      addRow(block, i, left, right, out);
    }
  }

  abstract void addRow(Block block, int i, long[] left, long[] right, long[] out);

  private static void addFourDots(
      Block block, int i, int j, long[] left, long[] right, long[] out) {
    int row = block.leftRows[i];
    int column0 = block.rightColumns[j];
    int column1 = block.rightColumns[j + 1];
    int column2 = block.rightColumns[j + 2];
    int column3 = block.rightColumns[j + 3];
    long sum0 = 0;
    long sum1 = 0;
    long sum2 = 0;
    long sum3 = 0;
    for (int k = 0; k < block.depth; k++) {
      long factor = left[row + block.leftSteps[k]];
      int step = block.rightSteps[k];
      sum0 += factor * right[step + column0];
      sum1 += factor * right[step + column1];
      sum2 += factor * right[step + column2];
      sum3 += factor * right[step + column3];
    }
    int target = block.outRows[i];
    out[target + block.outColumns[j]] += sum0;
    out[target + block.outColumns[j + 1]] += sum1;
    out[target + block.outColumns[j + 2]] += sum2;
    out[target + block.outColumns[j + 3]] += sum3;
  }

  private static void addDot(Block block, int i, int j, long[] left, long[] right, long[] out) {
    int row = block.leftRows[i];
    int column = block.rightColumns[j];
    long sum = 0;
    for (int k = 0; k < block.depth; k++) {
      sum += left[row + block.leftSteps[k]] * right[column + block.rightSteps[k]];
    }
    out[block.outRows[i] + block.outColumns[j]] += sum;
  }

  private static void addThreeMultiples(
      Block block, int i, int k, long[] left, long[] right, long[] out) {
    int row = block.leftRows[i];
    long factor0 = left[row + block.leftSteps[k]];
    long factor1 = left[row + block.leftSteps[k + 1]];
    long factor2 = left[row + block.leftSteps[k + 2]];
    int step0 = block.rightSteps[k];
    int step1 = block.rightSteps[k + 1];
    int step2 = block.rightSteps[k + 2];
    int target = block.outRows[i];
    for (int j = 0; j < block.columns; j++) {
      int column = block.rightColumns[j];
      out[target + block.outColumns[j]] +=
          factor0 * right[step0 + column]
              + factor1 * right[step1 + column]
              + factor2 * right[step2 + column];
    }
  }

  private static void addMultiple(
      Block block, int i, int k, long[] left, long[] right, long[] out) {
    long factor = left[block.leftRows[i] + block.leftSteps[k]];
    int step = block.rightSteps[k];
    int target = block.outRows[i];
    for (int j = 0; j < block.columns; j++) {
      out[target + block.outColumns[j]] += factor * right[step + block.rightColumns[j]];
    }
  }
}
