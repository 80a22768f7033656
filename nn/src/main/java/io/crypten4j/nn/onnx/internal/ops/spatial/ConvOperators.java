package io.crypten4j.nn.onnx.internal.ops.spatial;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Convolutions and their transposes, over one to three spatial dimensions. */
public final class ConvOperators {
  private ConvOperators() {}

  public static void addTo(OperatorTable table) {
    table.add("Conv", ConvOperators::convolve);
    table.add("ConvTranspose", ConvOperators::transposed);
  }

  private static Tensor convolve(Call call) {
    Tensor x = call.input(0);
    Sliding sliding = sliding(call).padFor(x);
    ConvOptions options = options(call, sliding);
    return switch (sliding.dims) {
      case 1 -> x.conv1d(call.input(1), call.optionalInput(2), options);
      case 2 -> x.conv2d(call.input(1), call.optionalInput(2), options);
      default -> x.conv3d(call.input(1), call.optionalInput(2), options);
    };
  }

  private static Tensor transposed(Call call) {
    Tensor x = call.input(0);
    Sliding sliding = sliding(call);
    int[] extra = Sliding.each(call, "output_padding", sliding.dims, 0);
    long[] wanted = call.integers("output_shape");
    // Some exporters put the batch and the channels in front.
    if (wanted.length > 0 && wanted.length != x.dim()) {
      NodeArguments.requireLength("output_shape", wanted.length, sliding.dims);
    }
    for (int d = 0; d < sliding.dims && (wanted.length > 0 || sliding.keepsSize()); d++) {
      long size =
          wanted.length > 0
              ? wanted[wanted.length - sliding.dims + d]
              : (long) x.size(d + 2) * sliding.strides[d];
      long surplus = sliding.extent(d, x.size(d + 2)) + extra[d] - size;
      sliding.share(d, surplus);
      extra[d] += Math.toIntExact(Math.max(0, -surplus));
    }
    ConvOptions options = options(call, sliding).withOutputPadding(extra);
    return switch (sliding.dims) {
      case 1 -> x.convTranspose1d(call.input(1), call.optionalInput(2), options);
      case 2 -> x.convTranspose2d(call.input(1), call.optionalInput(2), options);
      default -> x.convTranspose3d(call.input(1), call.optionalInput(2), options);
    };
  }

  private static Sliding sliding(Call call) {
    long[] kernel = LongStream.of(NodeArguments.sizes(call.input(1))).skip(2).toArray();
    if (!Arrays.equals(kernel, call.integers("kernel_shape", kernel))) {
      throw new IllegalArgumentException(
          "its kernel_shape is not that of its weight " + call.input(1).shape());
    }
    return new Sliding(call, NodeArguments.ints(kernel));
  }

  private static ConvOptions options(Call call, Sliding sliding) {
    return ConvOptions.defaults()
        .withStride(sliding.strides)
        .withDilation(sliding.dilations)
        .withPadding(sliding.before, sliding.after)
        .withGroups(Math.toIntExact(call.integer("group", 1)));
  }
}
