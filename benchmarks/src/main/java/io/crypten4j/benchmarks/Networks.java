package io.crypten4j.benchmarks;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.benchmarks.Workload.Input;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Sgd;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The networks of the workloads, as functions of their weights. */
final class Networks {
  /** A network that takes its weights, in order, from an iterator. */
  record Model(List<Input> weights, BiFunction<Tensor, Iterator<Tensor>, Tensor> forward) {
    /** A forward pass, whose weights stay opened between runs. */
    Workload inference(Input data, double tolerance) {
      List<Input> inputs =
          Stream.concat(Stream.of(data), weights.stream().map(Input::asWeight)).toList();
      return new Workload(
          inputs, in -> List.of(forward.apply(in.get(0), in.listIterator(1))), tolerance);
    }

    /** One SGD step on ten classes. It gives the new weights and the gradients. */
    Workload training(Input data) {
      List<Input> inputs = new ArrayList<>(List.of(data, Input.oneHot(data.shape().size(0), 10)));
      inputs.addAll(weights);
      return new Workload(inputs, this::step, 2e-3, true);
    }

    private List<Tensor> step(List<Tensor> in) {
      List<Parameter> parameters = in.stream().skip(2).map(Parameter::new).toList();
      forward
          .apply(in.get(0), parameters.stream().map(Parameter::get).iterator())
          .crossEntropy(in.get(1))
          .backward();
      Sgd.of(parameters, 0.01).step();
      return parameters.stream().flatMap(p -> Stream.of(p.get(), p.grad().orElseThrow())).toList();
    }
  }

  private Networks() {}

  static Model mlp() {
    List<Input> weights = new ArrayList<>();
    addLayer(weights, 128, 784);
    addLayer(weights, 128, 128);
    addLayer(weights, 10, 128);
    return new Model(weights, (x, w) -> linear(linear(linear(x, w).relu(), w).relu(), w));
  }

  static Model lenet() {
    List<Input> weights = new ArrayList<>();
    addLayer(weights, 20, 1, 5, 5);
    addLayer(weights, 50, 20, 5, 5);
    addLayer(weights, 500, 800);
    addLayer(weights, 10, 500);
    return new Model(
        weights, (x, w) -> linear(linear(convPool(convPool(x, w), w).flatten(1), w).relu(), w));
  }

  private static Tensor convPool(Tensor x, Iterator<Tensor> weights) {
    return x.conv2d(weights.next(), weights.next(), ConvOptions.defaults())
        .maxPool2d(PoolOptions.kernel(2))
        .relu();
  }

  /** One encoder layer of BERT-base: 12 heads of 64, and 3,072 hidden units. */
  static Model bertLayer() {
    List<Input> weights = new ArrayList<>();
    List<Input> norm = List.of(Input.uniform(-1, 1, 768), Input.uniform(-1, 1, 768));
    for (int projection = 0; projection < 4; projection++) {
      addLayer(weights, 768, 768);
    }
    weights.addAll(norm);
    addLayer(weights, 3072, 768);
    addLayer(weights, 768, 3072);
    weights.addAll(norm);
    return new Model(
        weights,
        (x, w) -> {
          Tensor mixed = heads(x, w).scaledDotProductAttention(heads(x, w), heads(x, w), false);
          Tensor h =
              x.add(linear(mixed.transpose(1, 2).reshape(x.shape()), w))
                  .layerNorm(w.next(), w.next(), 1e-5);
          return h.add(linear(linear(h, w).gelu(), w)).layerNorm(w.next(), w.next(), 1e-5);
        });
  }

  private static Tensor heads(Tensor x, Iterator<Tensor> weights) {
    return linear(x, weights).reshape(x.size(0), x.size(1), 12, 64).transpose(1, 2);
  }

  /** A weight and a bias with PyTorch's initial values. */
  static void addLayer(List<Input> weights, int... shape) {
    double bound = 1 / Math.sqrt(Shape.of(shape).numel(1, shape.length));
    weights.add(Input.uniform(-bound, bound, shape));
    weights.add(Input.uniform(-bound, bound, shape[0]));
  }

  static Tensor linear(Tensor x, Iterator<Tensor> weights) {
    return x.linear(weights.next(), weights.next());
  }
}
