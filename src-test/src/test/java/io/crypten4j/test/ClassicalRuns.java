package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** The ways to run a classical model, and the comparison of their outputs. */
final class ClassicalRuns {
  static final Setup DEFAULT = OnnxMarkers.SETUP;

  private ClassicalRuns() {}

  static Map<String, PlainTensor> plain(OnnxModel model, Map<String, PlainTensor> inputs) {
    return run(model, inputs, Tensor::of);
  }

  /** The first party has the model, and the second codes its rows. */
  static Map<String, PlainTensor> coded(
      Setup setup, OnnxModel model, Map<String, PlainTensor> inputs) {
    return setup
        .run(mpc -> PrivateInference.runAndReveal(shared(mpc, model), mpc.party(1), () -> inputs))
        .stream()
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow();
  }

  /** The rows are ordinary secret tensors. */
  static Map<String, PlainTensor> alreadySecret(
      Setup setup, OnnxModel model, Map<String, PlainTensor> inputs) {
    return setup
        .run(
            mpc ->
                run(
                    shared(mpc, model),
                    inputs,
                    values -> Tensor.secret(mpc.party(1), () -> values)))
        .get(0);
  }

  static OnnxModel shared(Session mpc, OnnxModel model) {
    return OnnxModel.secretFrom(mpc.party(0), () -> model);
  }

  static Map<String, PlainTensor> run(
      OnnxModel model, Map<String, PlainTensor> inputs, Function<PlainTensor, Tensor> enter) {
    Map<String, Tensor> entered = new HashMap<>();
    new TreeMap<>(inputs).forEach((name, values) -> entered.put(name, enter.apply(values)));
    Map<String, PlainTensor> outputs = new LinkedHashMap<>();
    Tensor.noGrad(() -> model.run(entered))
        .forEach((name, output) -> outputs.put(name, output.reveal()));
    return outputs;
  }

  /** Integers must be equal, and reals within this part of the largest that is expected. */
  static void assertClose(
      Map<String, PlainTensor> actual, Map<String, PlainTensor> expected, double tolerance) {
    assertThat(actual.keySet()).isEqualTo(expected.keySet());
    expected.forEach(
        (name, wanted) -> {
          PlainTensor got = Objects.requireNonNull(actual.get(name));
          assertThat(got.shape()).as(name).isEqualTo(wanted.shape());
          assertThat(got.dtype()).as(name).isEqualTo(wanted.dtype());
          if (wanted.dtype() == DType.REAL) {
            double size = DoubleStream.of(wanted.toDoubles()).map(Math::abs).max().orElse(0);
            assertThat(got.toDoubles())
                .as(name)
                .containsExactly(wanted.toDoubles(), within(tolerance * size));
          } else {
            assertThat(got.toLongs()).as(name).isEqualTo(wanted.toLongs());
          }
        });
  }
}
