package io.crypten4j.nn.onnx.internal.ml.trace;

/**
 * The test whether a cell is below a position.
 *
 * @param keepsLow whether the number that the model names is just below the position, and not at it
 */
public record CellCut(CellSource.Place place, long position, boolean keepsLow) {
  /** The test whether a real is not NaN. */
  public static CellCut present(CellSource.Place place) {
    return new CellCut(place, place.domain().missing(), false);
  }

  public boolean isPresence() {
    return position == place.domain().missing();
  }
}
