package io.crypten4j.core.internal.ring;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The tile for CPUs on which multiplying 64-bit lanes costs several times as much as adding. */
final class VectorWinogradTile implements Tile {
  private static final VectorSpecies<Long> SPECIES = LongVector.SPECIES_PREFERRED;
  private static final int LANES = SPECIES.length();

  @Override
  public int lanes() {
    return LANES;
  }

  @Override
  public void multiply(long[] left, long[] right, int panels, int depth, long[] sums) {
    for (int panel = 0; panel < panels; panel++) {
      onePanel(left, right, panel * panelLength(depth), depth, sums, panel * LANES);
    }
  }

  private static void onePanel(long[] a, long[] b, int start, int depth, long[] sums, int column) {
    LongVector terms = LongVector.fromArray(SPECIES, b, start);
    LongVector sum0 = terms.add(a[0]);
    LongVector sum1 = terms.add(a[1]);
    LongVector sum2 = terms.add(a[2]);
    LongVector sum3 = terms.add(a[3]);
    for (int k = 1; k < depth; k += 2) {
      LongVector even = LongVector.fromArray(SPECIES, b, start + k * LANES);
      LongVector odd = LongVector.fromArray(SPECIES, b, start + k * LANES + LANES);
      int at = k * ROWS;
      sum0 = sum0.add(odd.add(a[at]).mul(even.add(a[at + 4])));
      sum1 = sum1.add(odd.add(a[at + 1]).mul(even.add(a[at + 5])));
      sum2 = sum2.add(odd.add(a[at + 2]).mul(even.add(a[at + 6])));
      sum3 = sum3.add(odd.add(a[at + 3]).mul(even.add(a[at + 7])));
    }
    sum0.intoArray(sums, column);
    sum1.intoArray(sums, column + SUMS_STRIDE);
    sum2.intoArray(sums, column + 2 * SUMS_STRIDE);
    sum3.intoArray(sums, column + 3 * SUMS_STRIDE);
  }
}
