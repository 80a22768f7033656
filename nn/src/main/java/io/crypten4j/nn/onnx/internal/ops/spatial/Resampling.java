package io.crypten4j.nn.onnx.internal.ops.spatial;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Where each position along one resized axis takes its value from. */
final class Resampling {
  static final String CROP = "tf_crop_and_resize";

  private final Call call;
  private final int size;
  private final double width;
  private final String transformation;
  private final double[] sources;

  /**
   * Plans one axis.
   *
   * @param size the length before
   * @param width the size times the scale, which need not be whole
   * @param length the length after
   * @param region the start and the end of a crop, as fractions
   */
  Resampling(Call call, int size, double width, int length, double[] region) {
    this.call = call;
    this.size = size;
    this.width = width;
    this.transformation =
        call.opset() < 11
            ? "asymmetric"
            : NodeArguments.choice(
                call,
                "coordinate_transformation_mode",
                "half_pixel",
                "half_pixel_symmetric",
                "pytorch_half_pixel",
                "align_corners",
                "asymmetric",
                "tf_half_pixel_for_nn",
                CROP);
    this.sources =
        IntStream.range(0, length).mapToDouble(at -> source(at, length, region)).toArray();
  }

  private int length() {
    return sources.length;
  }

  private double source(int at, int length, double[] region) {
    double centre = (at + 0.5) * size / width;
    return switch (transformation) {
      case "half_pixel" -> centre - 0.5;
      case "half_pixel_symmetric" -> centre - 0.5 + size / 2.0 * (1 - length / width);
      case "pytorch_half_pixel" -> length > 1 ? centre - 0.5 : 0;
      case "tf_half_pixel_for_nn" -> centre;
      // As in PyTorch and ONNX Runtime. The standard's reference divides by the fractional width.
      case "align_corners" -> length > 1 ? at * (size - 1.0) / (length - 1) : 0;
      case CROP ->
          (size - 1)
              * (region[0] + (region[1] - region[0]) * (length > 1 ? at / (length - 1.0) : 0.5));
      default -> (double) at * size / width;
    };
  }

  /** The positions that have a source: all but those of a crop that leaves the input. */
  Tensor inside() {
    Tensor all = Tensor.of(sources);
    return transformation.equals(CROP)
        ? all.ge(0).logicalAnd(all.le(size - 1))
        : Tensor.ones(1).to(DType.BOOL);
  }

  Tensor apply(Tensor x, int axis) {
    String mode = NodeArguments.choice(call, "mode", "nearest", "linear", "cubic");
    if (length() == size && IntStream.range(0, size).allMatch(at -> sources[at] == at)) {
      return x;
    }
    return mode.equals("nearest")
        ? x.indexSelect(axis, nearest())
        : x.movedim(axis, -1).matmul(weights(mode.equals("cubic"))).movedim(-1, axis);
  }

  private Tensor nearest() {
    String rounding =
        call.opset() < 11
            ? (width < size ? "ceil" : "floor")
            : NodeArguments.choice(
                call, "nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil");
    DoubleUnaryOperator round =
        switch (rounding) {
          case "floor" -> Math::floor;
          case "ceil" -> Math::ceil;
          case "round_prefer_ceil" -> at -> Math.floor(at + 0.5);
          default -> at -> Math.ceil(at - 0.5);
        };
    // Rounding to a float first undoes the error of a scale such as 0.6f.
    return Tensor.ofLongs(
        DoubleStream.of(sources)
            .mapToLong(at -> clamped((long) round.applyAsDouble((float) at)))
            .toArray());
  }

  /** A matrix with a row for each source, and a column for each result. */
  private Tensor weights(boolean cubic) {
    Shape shape = NodeArguments.shape(size, length());
    double stretch = NodeArguments.flag(call, "antialias", false) ? Math.max(1, size / width) : 1;
    double reach = (cubic ? 2 : 1) * stretch;
    double a = call.real("cubic_coeff_a", -0.75);
    boolean excludeOutside = NodeArguments.flag(call, "exclude_outside", false);
    double[] weights = new double[shape.numel()];
    for (int at = 0; at < length(); at++) {
      double source =
          transformation.equals(CROP) ? Math.max(0, Math.min(size - 1, sources[at])) : sources[at];
      for (long tap = (long) Math.ceil(source - reach);
          tap <= (long) Math.floor(source + reach);
          tap++) {
        double distance = Math.abs(tap - source) / stretch;
        if (!excludeOutside || tap == clamped(tap)) {
          weights[clamped(tap) * length() + at] += cubic ? cubic(distance, a) : 1 - distance;
        }
      }
    }
    Tensor matrix = Tensor.of(weights, shape);
    return matrix.div(matrix.sum(0));
  }

  /** Keys' kernel, for a distance of at most 2. */
  private static double cubic(double d, double a) {
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
  }

  private int clamped(long position) {
    return (int) Math.max(0, Math.min(size - 1, position));
  }
}
