package io.crypten4j.federated.split;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Each owner runs its lower layers on its own columns in the clear. Their outputs are made secret
 * and joined along dimension 1, and the upper layers and the loss run under MPC. A training task is
 * one epoch.
 *
 * <p>An owner whose layers learn is shown each row's gradient at the cut, from which it can usually
 * tell the row's label.
 */
public final class SplitLearner implements Learner {
  private static final BinaryOperator<Tensor> CROSS_ENTROPY = Tensor::crossEntropy;

  /** Describes a learner. Every party must give the same description. */
  public static final class Builder {
    private final List<Lower.Plan> lowers = new ArrayList<>();
    private final Map<String, BinaryOperator<Tensor>> metrics = new LinkedHashMap<>();
    private @Nullable Columns labels;
    private @Nullable Supplier<Layer> upper;
    private @Nullable Function<List<Parameter>, Optimizer> optimizer;
    private BinaryOperator<Tensor> loss = CROSS_ENTROPY;
    private int batchSize = 64;
    private OptionalLong seed = OptionalLong.empty();

    private Builder() {}

    /**
     * Adds an owner whose layers learn, and to whom the gradient at its cut is therefore revealed.
     * The supplier runs at the owner only.
     */
    public Builder lowerRevealingGradient(Columns columns, Supplier<? extends Layer> layers) {
      return lower(new Lower.Plan(columns, layers, true));
    }

    /** Adds an owner whose layers stay as they are, and who is shown nothing. */
    public Builder frozenLower(Columns columns, Supplier<? extends Layer> layers) {
      return lower(new Lower.Plan(columns, layers, false));
    }

    private Builder lower(Lower.Plan plan) {
      Party owner = plan.columns().owner();
      if (lowers.stream().anyMatch(other -> other.columns().owner().equals(owner))) {
        throw new IllegalArgumentException(owner + " already has lower layers");
      }
      lowers.add(plan);
      return this;
    }

    /** The targets, which are made secret. Their owner need have no other columns. */
    public Builder labels(Columns targets) {
      labels = targets;
      return this;
    }

    /** The layers above the cut. Every party makes them, and one's initial values are shared. */
    public Builder upper(Party initialValuesFrom, Supplier<? extends Layer> layers) {
      upper = () -> layers.get().secret(initialValuesFrom);
      return this;
    }

    /** Makes the optimiser of the upper layers, and at each owner that of its own. */
    public Builder optimizer(Function<List<Parameter>, Optimizer> factory) {
      optimizer = factory;
      return this;
    }

    /**
     * The loss of a batch's outputs and labels. The default is cross-entropy, for which the labels'
     * owner checks that each class number has an output.
     */
    public Builder loss(BinaryOperator<Tensor> function) {
      loss = function;
      return this;
    }

    /** The rows in a batch. The default is 64. */
    public Builder batchSize(int rows) {
      if (rows < 1) {
        throw new IllegalArgumentException("the batch size is " + rows + "; expected at least 1");
      }
      batchSize = rows;
      return this;
    }

    /** Fixes the public order of the rows to that of {@link Batches#shuffled} with this seed. */
    public Builder seed(long order) {
      seed = OptionalLong.of(order);
      return this;
    }

    /**
     * Has validation disclose to all parties the mean over its rows of a function of outputs and
     * labels, which must give one number a row. A batch's mean, as from a loss, is refused.
     */
    public Builder revealMean(String name, BinaryOperator<Tensor> ofEachRow) {
      if (metrics.putIfAbsent(name, ofEachRow) != null) {
        throw new IllegalArgumentException("there is already a metric '" + name + "'");
      }
      return this;
    }

    /**
     * Has validation disclose {@code accuracy}, for outputs with a column for each class, and
     * labels that are class numbers or one-hot rows.
     */
    public Builder revealAccuracy() {
      return revealMean("accuracy", Metrics::isRight);
    }

    /** The learner. It needs lower layers, labels, upper layers and an optimiser. */
    public SplitLearner build() {
      return new SplitLearner(this);
    }
  }

  private record Data(Batches training, Batches validation, int validationRows) {}

  private record Upper(Layer layers, Optional<Optimizer> optimizer) {}

  private final List<Lower.Plan> plans;
  private final Map<String, BinaryOperator<Tensor>> metrics;
  private final Columns labels;
  private final Supplier<Layer> upperLayers;
  private final Function<List<Parameter>, Optimizer> optimizer;
  private final BinaryOperator<Tensor> loss;
  private final int batchSize;
  private final OptionalLong seed;
  private final List<Lower> lowers = new ArrayList<>();
  private @Nullable Labels targets;
  private @Nullable Data data;
  private @Nullable Upper upper;

  private SplitLearner(Builder builder) {
    plans = given(builder.lowers.isEmpty() ? null : List.copyOf(builder.lowers), "lower layers");
    labels = given(builder.labels, "labels");
    upperLayers = given(builder.upper, "upper layers");
    optimizer = given(builder.optimizer, "an optimiser");
    metrics = new LinkedHashMap<>(builder.metrics);
    loss = builder.loss;
    batchSize = builder.batchSize;
    seed = builder.seed;
  }

  /** An empty description. */
  public static Builder builder() {
    return new Builder();
  }

  /** Loads each owner's columns there, and makes the labels secret. */
  @Override
  public void initialize(Session mpc) {
    finish();
    targets = new Labels(labels);
    Tensor y = targets.training();
    Tensor validationY = targets.validation();
    if (y.numel() == 0 || validationY.numel() == 0) {
      throw new IllegalArgumentException("the training and the validation labels each need a row");
    }
    int rows = y.size(0);
    int validationRows = validationY.size(0);
    for (Lower.Plan plan : plans) {
      Lower lower = new Lower(plan);
      lowers.add(lower);
      lower.requireRows(rows, validationRows);
    }
    // A batch's x is its row numbers, by which each owner picks from its own columns.
    data =
        new Data(
            Batches.shuffled(Tensor.arange(rows), y, batchSize, seed.orElseGet(mpc::publicSeed)),
            Batches.inOrder(Tensor.arange(validationRows), validationY, batchSize),
            validationRows);
  }

  /** Makes all layers and their optimisers. */
  @Override
  public void makeModel() {
    given(data, "initialize() first");
    lowers.forEach(lower -> lower.makeModel(optimizer));
    Layer layers = upperLayers.get();
    upper =
        new Upper(
            layers, Optional.of(layers.parameters()).filter(all -> !all.isEmpty()).map(optimizer));
  }

  /** Runs one epoch in a new order, and reports the number of {@code batches}. */
  @Override
  public Map<String, Double> train(AbortSignal signal) {
    Upper top = model();
    Batches batches = Objects.requireNonNull(data).training();
    top.layers().train();
    for (Batch batch : batches) {
      signal.check();
      List<Tensor> cuts = lowers.stream().map(lower -> lower.forward(batch.x())).toList();
      top.optimizer().ifPresent(Optimizer::zeroGrad);
      Tensor outputs = top.layers().forward(Tensor.cat(1, cuts));
      if (loss.equals(CROSS_ENTROPY) && outputs.dim() > batch.y().dim()) {
        Objects.requireNonNull(targets).requireClasses(outputs.size(1));
      }
      loss.apply(outputs, batch.y()).backward();
      top.optimizer().ifPresent(Optimizer::step);
      for (int i = 0; i < cuts.size(); i++) {
        lowers.get(i).revealGradientAndStep(cuts.get(i));
      }
    }
    return Map.of("batches", (double) batches.size());
  }

  /** Discloses the metrics that the builder named, over all validation rows. */
  @Override
  public Map<String, Double> validate(AbortSignal signal) {
    Layer layers = model().layers().eval();
    Data rows = Objects.requireNonNull(data);
    Map<String, Tensor> sums = new LinkedHashMap<>();
    for (Batch batch : rows.validation()) {
      signal.check();
      List<Tensor> cuts = lowers.stream().map(lower -> lower.forwardValidation(batch.x())).toList();
      Tensor outputs = Tensor.noGrad(() -> layers.forward(Tensor.cat(1, cuts)));
      metrics.forEach(
          (name, metric) ->
              sums.merge(
                  name,
                  Metrics.sum(name, metric.apply(outputs, batch.y()), batch.x().size(0)),
                  Tensor::add));
    }
    Map<String, Double> means = new LinkedHashMap<>();
    sums.forEach((name, sum) -> means.put(name, sum.reveal().item() / rows.validationRows()));
    return means;
  }

  /** Drops the data and the model. Take what you want of the model before. */
  @Override
  public void finish() {
    data = null;
    upper = null;
    while (!lowers.isEmpty()) {
      lowers.remove(lowers.size() - 1).close();
    }
    Labels loaded = targets;
    targets = null;
    if (loaded != null) {
      loaded.close();
    }
  }

  /** The secret layers above the cut, once the model is made. */
  public Layer upper() {
    return model().layers();
  }

  /** A handle on an owner's layers, once the model is made. */
  public Placed<Layer> lower(Party owner) {
    model();
    return lowers.stream()
        .filter(lower -> lower.owner().equals(owner))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(owner + " has no lower layers"))
        .layers();
  }

  private Upper model() {
    if (upper == null) {
      throw new IllegalStateException("the learner has no model yet, or has finished");
    }
    return upper;
  }

  private static <T> T given(@Nullable T part, String what) {
    if (part == null) {
      throw new IllegalStateException("a split learner needs " + what);
    }
    return part;
  }
}
