package io.crypten4j.benchmarks;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.benchmarks.Workload.Input;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** ResNet-18 as it is served: each batch norm folded into its convolution's weight and bias. */
final class ResNet {
  private static final int[] WIDTHS = {64, 64, 128, 128, 256, 256, 512, 512};

  private ResNet() {}

  static Networks.Model eighteen() {
    List<Input> weights = new ArrayList<>();
    addConv(weights, 64, 3, 7);
    int channels = 64;
    for (int width : WIDTHS) {
      addConv(weights, width, channels, 3);
      addConv(weights, width, width, 3);
      if (width != channels) {
        addConv(weights, width, channels, 1);
      }
      channels = width;
    }
    Networks.addLayer(weights, 1000, 512);
    return new Networks.Model(weights, ResNet::forward);
  }

  /**
   * Weights large enough that the signal neither fades nor explodes, so that the check means
   * something.
   */
  private static void addConv(List<Input> weights, int out, int in, int kernel) {
    double bound = Math.sqrt(4.0 / (in * kernel * kernel));
    weights.add(Input.uniform(-bound, bound, out, in, kernel, kernel));
    weights.add(Input.uniform(-0.1, 0.1, out));
  }

  private static Tensor forward(Tensor image, Iterator<Tensor> weights) {
    // ReLU and the maximum commute. The ONNX importer also puts the pool first.
    Tensor x =
        conv(image, weights, 2)
            .maxPool2d(PoolOptions.kernel(3).withStride(2).withPadding(1))
            .relu();
    for (int width : WIDTHS) {
      int stride = width == x.size(1) ? 1 : 2;
      Tensor residual = conv(conv(x, weights, stride).relu(), weights, 1);
      x = residual.add(stride == 1 ? x : conv(x, weights, stride)).relu();
    }
    return Networks.linear(x.mean(2, 3), weights);
  }

  private static Tensor conv(Tensor x, Iterator<Tensor> weights, int stride) {
    Tensor weight = weights.next();
    return x.conv2d(
        weight,
        weights.next(),
        ConvOptions.defaults().withStride(stride).withPadding(weight.size(2) / 2));
  }
}
