package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Parameter;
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
final class Models {
  /** A network that takes its weights, in order, from an iterator. */
  record Model(List<Input> weights, BiFunction<Tensor, Iterator<Tensor>, Tensor> forward) {
    /** One SGD step on ten classes. It gives the new weights and the gradients. */
    Workload training(Input data) {
      List<Input> inputs = new ArrayList<>(List.of(data, Input.oneHot(data.shape().size(0), 10)));
      inputs.addAll(weights);
      return new Workload(inputs, this::step, 2e-3);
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

  private Models() {}

  static Model mlp() {
    List<Input> weights = new ArrayList<>();
    addLayer(weights, 128, 784);
    addLayer(weights, 128, 128);
    addLayer(weights, 10, 128);
    return new Model(weights, (x, w) -> linear(linear(linear(x, w).relu(), w).relu(), w));
  }

  /** A weight and a bias with PyTorch's initial values. */
  private static void addLayer(List<Input> weights, int... shape) {
    double bound = 1 / Math.sqrt(Shape.of(shape).numel(1, shape.length));
    weights.add(Input.uniform(-bound, bound, shape));
    weights.add(Input.uniform(-bound, bound, shape[0]));
  }

  private static Tensor linear(Tensor x, Iterator<Tensor> weights) {
    return x.linear(weights.next(), weights.next());
  }
}
