package io.crypten4j.nn.onnx.internal.ops.spatial;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Resize and Upsample, one axis at a time. Only the weights of an interpolation cost anything. */
public final class Resizing {
  private Resizing() {}

  public static void addTo(OperatorTable table) {
    table.add("Resize", Resizing::resize, 1, 2, 3);
    table.add("Upsample", Resizing::resize, 1);
  }

  private static Tensor resize(Call call) {
    Tensor x = call.input(0);
    int[] axes =
        NodeArguments.axes(call.integers("axes", LongStream.range(0, x.dim()).toArray()), x.dim());
    List<Resampling> plans = plans(call, axes);
    Tensor result = x;
    Tensor inside = Tensor.scalar(1).to(DType.BOOL);
    for (int i = 0; i < axes.length; i++) {
      result = plans.get(i).apply(result, axes[i]);
      inside = inside.logicalAnd(NodeArguments.alignedAt(plans.get(i).inside(), axes[i], x.dim()));
    }
    if (inside.all().plain().item() == 0) {
      result = result.maskedFill(inside.logicalNot(), call.real("extrapolation_value", 0));
    }
    return result.to(x.dtype());
  }

  private static List<Resampling> plans(Call call, int[] axes) {
    int[] given = IntStream.of(axes).map(call.input(0)::size).toArray();
    int count = given.length;
    double[] scales = call.opset() < 11 ? call.reals("scales", reals(call, 1)) : reals(call, 2);
    double[] sizes = reals(call, 3);
    if (scales.length > 0 == sizes.length > 0) {
      throw new IllegalArgumentException("expected either scales or sizes");
    }
    NodeArguments.requireLength("input of scales or sizes", scales.length + sizes.length, count);
    String policy =
        NodeArguments.choice(
            call, "keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller");
    double[] widths = new double[count];
    long[] lengths = NodeArguments.sizes(call.input(0));
    for (int i = 0; i < count; i++) {
      double width;
      long length;
      if (scales.length > 0) {
        width = given[i] * scales[i];
        // In floats, as the scale is one: 0.7f of 10 is 7.
        length = (long) (float) width;
      } else {
        width = policy.equals("stretch") ? sizes[i] : given[i] * commonScale(policy, given, sizes);
        length = Math.round(width);
      }
      widths[i] = width;
      lengths[axes[i]] = length;
    }
    Shape result = NodeArguments.shape(lengths);
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Resampling(
                    call,
                    given[i],
                    widths[i],
                    NodeArguments.shape(result.size(axes[i])).numel(),
                    region(call, i, count)))
        .toList();
  }

  private static double commonScale(String policy, int[] given, double[] sizes) {
    DoubleStream scales = IntStream.range(0, given.length).mapToDouble(i -> sizes[i] / given[i]);
    return (policy.equals("not_larger") ? scales.min() : scales.max()).orElseThrow();
  }

  /** The start and end of what is cropped along one axis, as fractions. */
  private static double[] region(Call call, int index, int count) {
    double[] roi =
        call.text("coordinate_transformation_mode", "").equals(Resampling.CROP)
            ? reals(call, 1)
            : new double[0];
    if (roi.length == 0) {
      return new double[] {0, 1};
    }
    NodeArguments.requireLength("roi", roi.length, 2L * count);
    return new double[] {roi[index], roi[count + index]};
  }

  private static double[] reals(Call call, int position) {
    return call.hasInput(position) ? call.setting(position).toDoubles() : new double[0];
  }
}
