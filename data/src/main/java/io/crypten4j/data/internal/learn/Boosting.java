package io.crypten4j.data.internal.learn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.data.internal.cuts.BucketMatrix;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.model.BoostedModel;
import io.crypten4j.data.internal.model.SavedState;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.prepare.RoundedShares;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A {@link TreeLearner}'s model in training. An epoch is a tree. */
final class Boosting implements TabularLearner.Trainer {
  private static final int MAX_TREES = 100;

  /** After each so many trees there is a checkpoint, and the choice to stop. */
  private static final int BATCH = 4;

  private static final String PLANNED = "planned";

  private final TreeLearner options;
  private final Dataset data;
  private final List<Trees> grown = new ArrayList<>();
  private @Nullable Layer linear;
  private int planned;

  Boosting(TreeLearner options, Dataset data) {
    this.options = options;
    this.data = data;
    planned = options.count().orElse(MAX_TREES);
  }

  @Override
  public BoostedModel model() {
    return new BoostedModel(Objects.requireNonNull(linear), Trees.of(grown));
  }

  @Override
  public int epochs() {
    return planned;
  }

  @Override
  public void fit(int start, IntConsumer epochsDone) {
    epochsDone.accept(start);
    if (start == planned) {
      return;
    }
    if (linear == null) {
      TabularLearner.Trainer first = new LinearLearner(OptionalInt.empty()).newTrainer(data);
      first.fit(0, steps -> {});
      linear = first.model();
    }
    BucketMatrix buckets = new BucketMatrix(data.cuts(), data.x(), data.split().training());
    Objective objective = new Objective(data, buckets.rows());
    TreeGrower grower = new TreeGrower(buckets, options.depth(), data.isRegression() ? 5 : 2.5);
    Layer begun = start == 0 ? linear : model();
    Tensor margins = objective.margins(begun.forward(data.inputs(buckets.rows())).detach());
    TrafficEstimate traffic = new TrafficEstimate(data);
    double noise = noise(buckets.cuts());
    // Neither rounding nor ever surer answers to a solved problem are a reason to go on.
    double leastDispersion = data.isRegression() ? 0x1p-14 : 0.25;
    Tensor excess = Tensor.scalar(0);
    for (int done = start + 1; done <= planned; done++) {
      TreeGrower.Grown next = grower.grow(objective.at(RoundedShares.kept(margins)));
      Trees tree = next.tree();
      grown.add(new Trees(tree.inputs(), tree.thresholds(), objective.outputs(tree.leaves())));
      margins = RoundedShares.kept(margins.add(next.moves()));
      Probe.stepped(List.of(Value.of(tree.leaves())));
      excess =
          RoundedShares.kept(
              excess.add(next.gain().sub(next.dispersion().clampMin(leastDispersion).mul(noise))));
      // The first tree also opens the buckets.
      traffic.stepDone(done == start + 2 && options.count().isPresent() ? planned - done : 0);
      if (options.count().isEmpty() && done % BATCH == 0 && done < planned) {
        // The one bit that is opened: whether this batch gained enough to go on.
        planned =
            Purpose.of("whether more trees would gain enough", excess.gt(0)::reveal).toBooleans()[0]
                ? planned
                : done;
        excess = Tensor.scalar(0);
      }
      epochsDone.accept(done);
    }
  }

  /**
   * The gain below which a tree mostly fits noise. The best of many chi-squares grows with the
   * logarithm of their number, and the factors were chosen by trial on 26 tables.
   */
  private double noise(int cuts) {
    double ofOneCut = StrictMath.log(cuts + 1.0) + Math.max(0, data.outputs() - 2) / 2.0;
    return (data.isRegression() ? 0.5 : 0.77) * StrictMath.pow(1.6, options.depth()) * ofOneCut;
  }

  @Override
  public boolean isCheckpoint(int epochsDone) {
    return epochsDone == planned || epochsDone % BATCH == 0;
  }

  @Override
  public void save(Checkpoints checkpoints, int epochsDone, Map<String, String> notes) {
    Map<String, Tensor> state = new LinkedHashMap<>(model().state());
    state.put(PLANNED, Tensor.ofLongs(planned));
    checkpoints.saveState(state, epochsDone, notes);
  }

  @Override
  public int restore(Checkpoints checkpoints) {
    Optional<Map<String, Tensor>> state = checkpoints.restoreState();
    if (state.isEmpty()) {
      return 0;
    }
    BoostedModel saved = BoostedModel.load(state.get(), data.x().size(1), data.outputs());
    linear = saved.linear();
    grown.add(saved.trees());
    planned = (int) new SavedState(state.get()).get(PLANNED, 1).item();
    return saved.trees().count();
  }
}
