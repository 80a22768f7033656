package io.crypten4j.data;

import io.crypten4j.nn.Layer;
import java.nio.file.Path;
import java.util.Map;

/**
 * What one party has after a {@link JointTraining}.
 *
 * @param model secret, and usable while the session is open. Its inputs are the owners' features,
 *     side by side in the order of the parties
 * @param preprocessing this party's own, by its name; in a simulation, every party's
 */
public record TrainingResult(
    Layer model, Map<String, Preprocessing> preprocessing, Summary summary) {
  /** Writes {@code NAME/preprocessing.json} and then {@code summary.json}, each in one step. */
  public void writeTo(Path folder) {
    preprocessing.forEach(
        (name, own) -> own.write(folder.resolve(name).resolve("preprocessing.json")));
    summary.writeTo(folder);
  }
}
