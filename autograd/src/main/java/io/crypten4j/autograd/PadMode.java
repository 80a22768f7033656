package io.crypten4j.autograd;

/** Where padding takes its values from. */
public enum PadMode {
  /** The mirror image, without the edge itself. */
  REFLECT,
  /** The edge. */
  REPLICATE,
  /** The other end. */
  CIRCULAR;

  /** The position inside a dimension that stands for any position. */
  int source(int position, int size) {
    return switch (this) {
      case REPLICATE -> Math.max(0, Math.min(size - 1, position));
      case CIRCULAR -> Math.floorMod(position, size);
      case REFLECT ->
          size == 1 ? 0 : size - 1 - Math.abs(Math.floorMod(position, 2 * size - 2) - (size - 1));
    };
  }
}
