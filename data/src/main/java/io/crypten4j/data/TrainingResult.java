package io.crypten4j.data;

import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.Optional;

/**
 * What one party has after a {@link JointTraining}.
 *
 * @param model secret, and usable while the session is open. Its inputs are the owners' features,
 *     side by side in the order of the parties; for pooled rows, any one owner's
 * @param preprocessing this party's own, by its name; in a simulation, every party's
 * @param revealedModel at the party named by {@link TrainingOptions#revealingModelTo}: a plain
 *     model that takes raw columns, and gives the classes' scores or the label in its units
 */
public record TrainingResult(
    Layer model,
    Map<String, Preprocessing> preprocessing,
    Summary summary,
    Optional<Layer> revealedModel) {}
