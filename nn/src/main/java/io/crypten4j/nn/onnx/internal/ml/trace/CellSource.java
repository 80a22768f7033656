package io.crypten4j.nn.onnx.internal.ml.trace;

import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;

/**
 * A value of the graph whose cells are followed, as a matrix of this width.
 *
 * @param isInput whether it is one of the graph's inputs. Another may be narrower than its width
 */
public record CellSource(String name, CellDomain domain, int width, boolean isInput) {
  /** One of its columns. */
  public record Place(CellSource source, int index) {
    public CellDomain domain() {
      return source.domain();
    }
  }
}
