package io.crypten4j.data.internal.learn;

import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.model.Perceptron;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntConsumer;

/**
 * Linear or logistic regression with a ridge penalty.
 *
 * @param steps of Newton's method; empty for a number that suits the rows
 */
record LinearLearner(OptionalInt steps) implements TabularLearner {
  private static final int CHECKPOINT_STEPS = 4;

  @Override
  public Trainer newTrainer(Dataset data) {
    RidgeNewton newton = new RidgeNewton(data);
    int epochs = steps.orElse(RidgeNewton.defaultSteps(data));
    return new Trainer() {
      @Override
      public Layer model() {
        return newton.model();
      }

      @Override
      public int epochs() {
        return epochs;
      }

      @Override
      public void fit(int start, IntConsumer epochsDone) {
        TrafficEstimate traffic = new TrafficEstimate(data);
        epochsDone.accept(start);
        for (int step = start; step < epochs; step++) {
          newton.step(step);
          // The first also prepares for all.
          traffic.stepDone(step == start + 1 ? epochs - step - 1 : 0);
          epochsDone.accept(step + 1);
        }
      }

      @Override
      public boolean isCheckpoint(int epochsDone) {
        return epochsDone == epochs || epochsDone % CHECKPOINT_STEPS == 0;
      }

      @Override
      public void save(Checkpoints checkpoints, int epochsDone, Map<String, String> notes) {
        checkpoints.saveState(model().state(), epochsDone, notes);
      }

      @Override
      public int restore(Checkpoints checkpoints) {
        checkpoints
            .restoreState()
            .map(state -> Perceptron.load(state, data.x().size(1), data.outputs()))
            .ifPresent(newton::load);
        return Math.toIntExact(checkpoints.newest().map(Checkpoints.Info::position).orElse(0L));
      }
    };
  }
}
