package io.crypten4j.data.internal.export;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.export.RawColumns.Disclosed;
import io.crypten4j.data.internal.files.AtomicFile;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A trained model in the clear, with the owners' preprocessing before it. */
public final class RevealedModel {
  /** In deviations from zero. Beyond it, a float's last place is over a thousandth of one. */
  private static final double FAR = 1e4;

  private static final double FLOAT_RANGE = 1e30;

  /**
   * What was learnt, in the clear.
   *
   * @param layers each layer's weight and then its bias
   */
  public record Weights(List<PlainTensor> layers, Optional<Trees> trees) {
    /** Empty at the other parties. */
    public static Optional<Weights> revealTo(
        Party recipient, List<Tensor> layers, Optional<Trees> trees) {
      List<Tensor> all = new ArrayList<>(layers);
      trees.ifPresent(t -> all.addAll(List.of(t.inputs(), t.thresholds(), t.leaves())));
      List<PlainTensor> plain = new ArrayList<>();
      all.forEach(
          tensor ->
              Purpose.of("the trained model", () -> tensor.revealTo(recipient))
                  .ifPresent(plain::add));
      if (!recipient.isSelf()) {
        return Optional.empty();
      }
      List<Tensor> rest = plain.stream().skip(layers.size()).map(Tensor::of).toList();
      return Optional.of(
          new Weights(
              plain.subList(0, layers.size()),
              trees.map(t -> new Trees(rest.get(0), rest.get(1), rest.get(2)))));
    }
  }

  private final List<RawInput> inputs;
  private final Scale label;
  private final Layer model;

  public RevealedModel(Weights weights, List<Disclosed> owners) {
    inputs = owners.stream().flatMap(owner -> owner.inputs().stream()).toList();
    label =
        owners.stream()
            .map(Disclosed::label)
            .filter(Objects::nonNull)
            .findAny()
            .orElse(new Scale(0, 1));
    List<Layer> layers = new ArrayList<>();
    for (int i = 0; i < weights.layers().size(); i += 2) {
      Tensor weight = Tensor.of(weights.layers().get(i));
      Tensor bias = Tensor.of(weights.layers().get(i + 1));
      if (i + 2 < weights.layers().size()) {
        layers.add(linear(weight, bias));
        layers.add(Tensor::relu);
      } else {
        layers.add(
            linear(weight.mul(label.deviation()), bias.mul(label.deviation()).add(label.mean())));
      }
    }
    model =
        new RawModel(
            new InputLayer(inputs),
            Sequential.of(layers),
            weights
                .trees()
                .map(
                    t -> new Trees(t.inputs(), t.thresholds(), t.leaves().mul(label.deviation()))));
  }

  public Layer layer() {
    return model;
  }

  public void writeOnnx(Path file, Results results, Consumer<String> notes) {
    boolean fits =
        fits(label.mean(), label.deviation())
            && inputs.stream()
                .flatMap(input -> input.codings().stream())
                .allMatch(coding -> coding.factor() == 0 || fits(coding.offset(), coding.factor()));
    if (!fits) {
      throw new DataException(
          "cannot write "
              + file
              + ": a column's scale is beyond 32-bit floats; expected 1e-30 to 1e30. To finish without it, resume without revealing the model");
    }
    int[] far =
        IntStream.range(0, inputs.size())
            .filter(
                i ->
                    inputs.get(i).codings().stream()
                        .anyMatch(c -> Math.abs(c.offset() * c.factor()) > FAR))
            .toArray();
    if (far.length > 0) {
      notes.accept(
          file
              + " computes in 32-bit floats, which blur its inputs "
              + Arrays.toString(far)
              + " (from 0): they vary by less than 1/10,000 of their means. Predictions from the shares are not affected");
    }
    byte[] bytes = OnnxExport.toBytes(model, Shape.of(1, inputs.size()));
    AtomicFile.write(results.draft(file), out -> out.write(bytes));
  }

  private static boolean fits(double offset, double scale) {
    return Math.abs(offset) < FLOAT_RANGE && scale < FLOAT_RANGE && scale > 1 / FLOAT_RANGE;
  }

  private static Linear linear(Tensor weight, Tensor bias) {
    Linear layer = new Linear(weight.size(1), weight.size(0));
    layer.weight().set(weight);
    layer.bias().orElseThrow().set(bias);
    return layer;
  }
}
