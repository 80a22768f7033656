package io.crypten4j.core.spi.words.kernels.products;

import java.util.Arrays;

/** Dense planes of any rank within borders of zeros. Without borders, it is the array itself. */
final class PaddedPlanes {
  private final long[] original;
  private final int planes;
  private final int[] sizes;
  private final int[] padding;
  private final int[] paddedSizes;
  private final long[] words;

  /** The borders are {@code padding} before, and whatever is left of the padded sizes after. */
  PaddedPlanes(long[] original, int planes, int[] sizes, int[] padding, int[] paddedSizes) {
    this.original = original;
    this.planes = planes;
    this.sizes = sizes;
    this.padding = padding;
    this.paddedSizes = paddedSizes;
    if (Arrays.equals(sizes, paddedSizes)) {
      words = original;
    } else {
      words = new long[Math.multiplyExact(planes, volume(paddedSizes))];
      copyLines(true);
    }
  }

  long[] words() {
    return words;
  }

  /** Brings what was written within the borders back to the original. */
  void store() {
    if (!Arrays.equals(sizes, paddedSizes)) {
      copyLines(false);
    }
  }

  private void copyLines(boolean inward) {
    int last = paddedSizes.length - 1;
    int step = volume(paddedSizes);
    Axis lines = Axis.of(planes, step);
    int corner = 0;
    for (int d = 0; d <= last; d++) {
      step /= Math.max(1, paddedSizes[d]);
      corner += padding[d] * step;
      lines = d < last ? lines.by(sizes[d], step) : lines;
    }
    int length = sizes[last];
    int[] starts = new int[length == 0 ? 0 : lines.length()];
    if (starts.length > 0) {
      lines.offsets(corner, 0, starts.length, starts);
    }
    for (int line = 0; line < starts.length; line++) {
      if (inward) {
        System.arraycopy(original, line * length, words, starts[line], length);
      } else {
        System.arraycopy(words, starts[line], original, line * length, length);
      }
    }
  }

  static int volume(int[] sizes) {
    int volume = 1;
    for (int size : sizes) {
      volume = Math.multiplyExact(volume, size);
    }
    return volume;
  }
}
