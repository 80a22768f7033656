package io.crypten4j.data.internal.learn;

import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * A kind of model, and the way to fit it. The same code runs on secret and on plain rows.
 *
 * <p>The job does all the rest: it joins or pools and encodes the tables, scores the held-out rows,
 * and saves the model's {@linkplain Layer#state state}, from which a prediction builds it again.
 */
public interface TabularLearner {

  /** Sets up an untrained model, which is secret if the rows are. Every party calls it. */
  Trainer newTrainer(Dataset data);

  /** One model in training. An epoch is any pass over the rows, such as a Newton step or a tree. */
  interface Trainer {
    /** For each row it gives a standardised number, or a score for each class. */
    Layer model();

    /** How many are planned. A trainer that stops early lowers it. */
    int epochs();

    /**
     * Runs the epochs that follow the first {@code start}.
     *
     * @param epochsDone is told that number first, and then the new one after each epoch
     */
    void fit(int start, IntConsumer epochsDone);

    /** Whether to save after so many epochs. It holds after the last. */
    boolean isCheckpoint(int epochsDone);

    void save(Checkpoints checkpoints, int epochsDone, Map<String, String> notes);

    /** Loads the newest checkpoint, and gives its number of epochs, or 0 if there is none. */
    int restore(Checkpoints checkpoints);
  }
}
