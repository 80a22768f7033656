package io.crypten4j.benchmarks;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Ranked;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.benchmarks.Workload.Input;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** The workloads by name. Each takes a factor for its first dimension. */
final class Workloads {
  private static final double ULP = 0x1p-16;

  private Workloads() {}

  static Map<String, IntFunction<Workload>> all() {
    Map<String, IntFunction<Workload>> all = new LinkedHashMap<>();
    all.put(
        "mul", n -> binary(Tensor::mul, new int[] {n * 1_000_000}, new int[] {n * 1_000_000}, ULP));
    all.put(
        "mul-chain",
        n ->
            new Workload(
                List.of(Input.uniform(-1, 1, n), Input.uniform(0.999, 1, n)),
                Workloads::chain,
                100 * ULP));
    all.put(
        "matmul", n -> binary(Tensor::matmul, new int[] {n * 512, 512}, new int[] {512, 512}, ULP));
    all.put(
        "conv",
        n ->
            binary(
                (x, w) -> x.conv2d(w, null, ConvOptions.defaults().withPadding(1)),
                new int[] {n, 64, 56, 56},
                new int[] {64, 64, 3, 3},
                ULP));
    all.put("relu", n -> unary(Tensor::relu, Input.uniform(-4, 4, n * 1_000_000), 0));
    all.put(
        "max", n -> new Workload(List.of(Input.uniform(-4, 4, n * 128, 1000)), Workloads::max, 0));
    all.put(
        "exp", n -> unary(Tensor::exp, Input.uniform(-4, 4, n * 100_000), 0x1p-13 + 0x1p-12 * 55));
    all.put(
        "reciprocal", n -> unary(Tensor::reciprocal, Input.uniform(0.5, 50, n * 100_000), 0x1p-13));
    all.put("sigmoid", n -> unary(Tensor::sigmoid, Input.uniform(-4, 4, n * 100_000), 0x1p-13));
    all.put("softmax", n -> unary(x -> x.softmax(1), Input.uniform(-4, 4, n * 1536, 128), 0x1p-13));
    all.put("mlp-train", n -> Networks.mlp().training(Input.uniform(0, 1, n * 128, 784)));
    all.put(
        "lenet-infer",
        n -> Networks.lenet().inference(Input.uniform(0, 1, n * 128, 1, 28, 28), 1e-3));
    all.put("lenet-train", n -> Networks.lenet().training(Input.uniform(0, 1, n * 128, 1, 28, 28)));
    all.put(
        "resnet18-infer",
        n -> ResNet.eighteen().inference(Input.uniform(0, 1, n, 3, 224, 224), 5e-3));
    all.put(
        "bert-layer", n -> Networks.bertLayer().inference(Input.uniform(-1, 1, n, 128, 768), 2e-3));
    return all;
  }

  private static Workload unary(UnaryOperator<Tensor> function, Input input, double tolerance) {
    return new Workload(List.of(input), in -> List.of(function.apply(in.get(0))), tolerance);
  }

  private static Workload binary(
      BinaryOperator<Tensor> function, int[] left, int[] right, double tolerance) {
    return new Workload(
        List.of(Input.uniform(-1, 1, left), Input.uniform(-1, 1, right)),
        in -> List.of(function.apply(in.get(0), in.get(1))),
        tolerance);
  }

  private static List<Tensor> chain(List<Tensor> in) {
    Tensor product = in.get(0);
    for (int i = 0; i < 1000; i++) {
      product = product.mul(in.get(1));
    }
    return List.of(product);
  }

  private static List<Tensor> max(List<Tensor> in) {
    Ranked largest = in.get(0).max(1);
    return List.of(largest.values(), largest.indices());
  }
}
