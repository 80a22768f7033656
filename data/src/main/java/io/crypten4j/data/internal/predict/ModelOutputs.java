package io.crypten4j.data.internal.predict;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.data.internal.prepare.SecretRows;
import io.crypten4j.data.internal.train.ModelFolder;
import io.crypten4j.nn.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * For each row, the model's answer, and whether a value was repaired.
 *
 * @param values a standardised number or a class; with probabilities, each class's score less the
 *     highest
 */
record ModelOutputs(PlainTensor values, PlainTensor repaired, boolean hasProbabilities) {
  private static final int BATCH = 4096;

  static void requireClassesFor(boolean probabilities, int outputs) {
    if (probabilities && outputs == 1) {
      throw new DataException(
          "the model is a regression, which has no classes; leave out --reveal-probabilities");
    }
  }

  /**
   * Whose value was repaired stays secret. So do the classes' scores, unless their probabilities
   * are asked for: those fix the scores' differences, and only these are opened. A softmax in fixed
   * point would round small probabilities to 0.
   */
  static Optional<ModelOutputs> reveal(
      LoadedShares saved, SecretRows rows, int outputs, boolean probabilities, Party recipient) {
    Layer model = ModelFolder.model(saved, rows.inputs().size(1), outputs);
    Tensor x = rows.inputs();
    List<Tensor> parts = new ArrayList<>();
    for (int start = 0; start < x.size(0); start += BATCH) {
      long[] batch = LongStream.range(start, Math.min(x.size(0), start + BATCH)).toArray();
      Tensor output = model.forward(x.indexSelect(0, Tensor.ofLongs(batch))).detach();
      if (probabilities) {
        Tensor scores = RoundedShares.rounded(output);
        parts.add(scores.sub(scores.amax(new int[] {1}, true)));
      } else {
        parts.add(outputs == 1 ? output : output.argmax(1));
      }
    }
    Tensor repaired = rows.repaired().get();
    Optional<PlainTensor> values =
        Purpose.of(
            "the predictions" + (probabilities ? ", with the scores of each class" : ""),
            () -> Tensor.cat(0, parts).revealTo(recipient));
    return Purpose.of(
            "which rows have a capped or unknown value", () -> repaired.revealTo(recipient))
        .map(marks -> new ModelOutputs(values.orElseThrow(), marks, probabilities));
  }

  /** For each row, its standardised number or its class. */
  double[] answers() {
    return (hasProbabilities ? Tensor.of(values).argmax(1).plain() : values).toDoubles();
  }

  /** Row by row, those of all classes. */
  double[] probabilities() {
    return Tensor.of(values).softmax(1).plain().toDoubles();
  }
}
