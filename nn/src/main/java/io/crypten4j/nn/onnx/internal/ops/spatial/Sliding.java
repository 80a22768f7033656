package io.crypten4j.nn.onnx.internal.ops.spatial;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The attributes that convolutions and pools share, with one number for each spatial dimension. */
final class Sliding {
  final int dims;
  final int[] kernel;
  final int[] strides;
  final int[] dilations;
  final int[] before;
  final int[] after;
  final String autoPad;

  /** The padding is the explicit one, until {@link #padFor} or {@link #share} sets it. */
  Sliding(Call call, int[] kernel) {
    NodeArguments.requireRank(call.input(0), 3, 5);
    this.dims = call.input(0).dim() - 2;
    NodeArguments.requireLength("kernel's shape", kernel.length, dims);
    this.kernel = kernel;
    this.strides = each(call, "strides", dims, 1);
    this.dilations = each(call, "dilations", dims, 1);
    this.autoPad =
        NodeArguments.choice(call, "auto_pad", "NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID");
    int[] pads = autoPad.equals("NOTSET") ? each(call, "pads", 2 * dims, 0) : new int[2 * dims];
    this.before = Arrays.copyOf(pads, dims);
    this.after = Arrays.copyOfRange(pads, dims, 2 * dims);
  }

  /** An attribute of so many numbers, whose least allowed value is also its default. */
  static int[] each(Call call, String attribute, int count, int least) {
    int[] values =
        NodeArguments.ints(
            call.integers(attribute, LongStream.range(0, count).map(d -> least).toArray()));
    if (values.length != count || IntStream.of(values).anyMatch(value -> value < least)) {
      throw new IllegalArgumentException(
          "its attribute '%s' is %s; expected %d numbers of at least %d"
              .formatted(attribute, Arrays.toString(values), count, least));
    }
    return values;
  }

  boolean keepsSize() {
    return autoPad.startsWith("SAME");
  }

  /** How many positions so many windows cover. */
  long extent(int dim, long windows) {
    return (windows - 1) * strides[dim] + (kernel[dim] - 1L) * dilations[dim] + 1;
  }

  /** Applies {@code auto_pad}, under which there is one window for each stride of the input. */
  Sliding padFor(Tensor x) {
    for (int d = 0; d < dims && keepsSize(); d++) {
      long size = x.size(d + 2);
      share(d, extent(d, (size + strides[d] - 1) / strides[d]) - size);
    }
    return this;
  }

  /** Divides padding between the two ends. */
  void share(int dim, long padding) {
    int total = Math.toIntExact(Math.max(0, padding));
    before[dim] = autoPad.equals("SAME_UPPER") ? total / 2 : total - total / 2;
    after[dim] = total - before[dim];
  }
}
