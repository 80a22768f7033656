package io.crypten4j.federated.split;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.federated.split.PlainPart.Use;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Each owner's columns pass through lower layers of their own. Their outputs are joined along
 * dimension 1, and pass through the upper layers. A training task is one epoch.
 *
 * <p>All weights that learn, and their gradients, are secret from every party, unless all give
 * {@link Builder#lowerRevealingGradient}.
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
     * Adds an owner whose layers learn in secret, and who is shown nothing. Every party makes the
     * layers, and the owner's initial values are shared.
     */
    public Builder lower(Columns columns, Supplier<? extends Layer> layers) {
      return add(new Lower.Plan(columns, null, false, layers));
    }

    /**
     * Like {@link #lower(Columns, Supplier)}, on the output of frozen layers that the owner alone
     * makes, and runs in the clear.
     */
    public Builder lower(
        Columns columns, Supplier<? extends Layer> frozen, Supplier<? extends Layer> layers) {
      return add(new Lower.Plan(columns, frozen, false, layers));
    }

    /**
     * Adds an owner whose layers run in the clear and stay as they are, and who is shown nothing.
     * The supplier runs at the owner only.
     */
    public Builder frozenLower(Columns columns, Supplier<? extends Layer> layers) {
      return add(new Lower.Plan(columns, layers, false, null));
    }

    /**
     * Adds an owner whose layers learn in the clear. It is shown each row's gradient at its cut,
     * from which it can usually tell the row's label. Training is refused unless all parties give
     * this, the labels' owner too. The supplier runs at the owner only.
     */
    public Builder lowerRevealingGradient(Columns columns, Supplier<? extends Layer> layers) {
      return add(new Lower.Plan(columns, layers, true, null));
    }

    private Builder add(Lower.Plan plan) {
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

    /** Makes the optimiser of all secret layers, and that of each owner's plain ones that learn. */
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

  private record Data(Epochs training, Batches validation, int validationRows) {}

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
  private @Nullable SplitModel model;
  private long epochs;

  private SplitLearner(Builder builder) {
    plans = given(builder.lowers.isEmpty() ? null : List.copyOf(builder.lowers), "lower layers");
    labels = given(builder.labels, "labels");
    Coverage.requireTrustedParties(labels.owner().session().settings(), "split learning");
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
    dropLabels();
    Consent.require(mpc, plans);
    targets = new Labels(labels);
    Tensor y = targets.training();
    Tensor validationY = targets.validation();
    if (y.numel() == 0 || validationY.numel() == 0) {
      throw new IllegalArgumentException("the training and the validation labels each need a row");
    }
    int rows = y.size(0);
    int validationRows = validationY.size(0);
    lowers().forEach(lower -> lower.loadColumns(rows, validationRows));
    // A batch's x is its row numbers, by which each owner picks from its own columns.
    data =
        new Data(
            new Epochs(Tensor.arange(rows), y, batchSize, seed.orElseGet(mpc::publicSeed)),
            Batches.inOrder(Tensor.arange(validationRows), validationY, batchSize),
            validationRows);
  }

  /** Makes all layers and their optimisers, unless {@link #restore} has. */
  @Override
  public void makeModel() {
    if (model == null) {
      lowers().forEach(lower -> lower.makeModel(optimizer));
      model = new SplitModel(lowers, upperLayers.get(), optimizer);
      epochs = 0;
    }
  }

  /** Runs one epoch in a new order, and reports the number of {@code batches}. */
  @Override
  public Map<String, Double> train(AbortSignal signal) {
    SplitModel layers = model();
    Iterator<Batch> batches = data().training().next(epochs);
    int count = 0;
    for (; batches.hasNext(); count++) {
      signal.check();
      Batch batch = batches.next();
      layers.step(batch.x(), outputs -> loss(outputs, batch.y()));
    }
    epochs++;
    return Map.of("batches", (double) count);
  }

  private Tensor loss(Tensor outputs, Tensor y) {
    if (loss.equals(CROSS_ENTROPY) && outputs.dim() > y.dim()) {
      Objects.requireNonNull(targets).requireClasses(outputs.size(1));
    }
    return loss.apply(outputs, y);
  }

  /** Discloses the metrics that the builder named, over all validation rows. */
  @Override
  public Map<String, Double> validate(AbortSignal signal) {
    SplitModel layers = model();
    Data rows = data();
    Map<String, Tensor> sums = new LinkedHashMap<>();
    for (Batch batch : rows.validation()) {
      signal.check();
      Tensor outputs = layers.infer(Use.VALIDATION, batch.x());
      metrics.forEach(
          (name, metric) ->
              sums.merge(
                  name,
                  Metrics.sum(name, metric.apply(outputs, batch.y()), batch.x().size(0)),
                  Tensor::add));
    }
    Map<String, Double> means = new LinkedHashMap<>();
    sums.forEach(
        (name, sum) ->
            means.put(
                name,
                Purpose.of("a metric on the validation rows", sum::reveal).item()
                    / rows.validationRows()));
    return means;
  }

  /**
   * The model's secret outputs for new rows.
   *
   * @param columns each owner's part of the rows; a supplier runs at its owner only
   */
  public Tensor predict(Map<Party, Supplier<PlainTensor>> columns) {
    SplitModel layers = model();
    List<Party> owners = lowers.stream().map(Lower::owner).toList();
    if (!columns.keySet().equals(Set.copyOf(owners))) {
      throw new IllegalArgumentException("predict needs the columns of exactly " + owners);
    }
    List<Integer> counts = new ArrayList<>();
    for (Lower lower : lowers) {
      counts.add(lower.load(Use.PREDICTION, Objects.requireNonNull(columns.get(lower.owner()))));
    }
    if (Set.copyOf(counts).size() > 1 || counts.contains(0)) {
      throw new IllegalArgumentException(
          owners + " have " + counts + " rows to predict; expected the same number, at least 1");
    }
    Tensor rowNumbers = Tensor.arange(counts.get(0));
    List<Tensor> outputs = new ArrayList<>();
    for (Batch batch : Batches.inOrder(rowNumbers, rowNumbers, batchSize)) {
      outputs.add(layers.infer(Use.PREDICTION, batch.x()));
    }
    lowers.forEach(lower -> lower.drop(Use.PREDICTION));
    return Tensor.cat(0, outputs);
  }

  /** Saves shares of all layers and optimisers, and the number of finished epochs. */
  public void save(Checkpoints checkpoints) {
    checkpoints.save(new SavedModel(model()), model().optimizer(), epochs);
  }

  /**
   * Takes the model from the newest checkpoint, and returns its number of finished epochs. With
   * none, it changes nothing and returns 0. It loads no columns and no labels. If the checkpoint
   * does not fit, the learner is left without a model.
   */
  public long restore(Checkpoints checkpoints) {
    if (checkpoints.newest().isEmpty()) {
      return 0;
    }
    makeModel();
    SplitModel restored = model();
    // One that is loaded in part must not be used.
    model = null;
    epochs = checkpoints.restore(new SavedModel(restored), restored.optimizer());
    model = restored;
    return epochs;
  }

  /** Drops the data and the model. Take what you want of the model before. */
  @Override
  public void finish() {
    model = null;
    data = null;
    while (!lowers.isEmpty()) {
      lowers.remove(lowers.size() - 1).close();
    }
    dropLabels();
  }

  private void dropLabels() {
    Labels loaded = targets;
    data = null;
    targets = null;
    if (loaded != null) {
      loaded.close();
    }
  }

  /** The secret layers above the cut, once the model is made. */
  public Layer upper() {
    return model().upper();
  }

  /**
   * An owner's secret layers, once the model is made. If they are revealed to it, it can tell
   * labels from the change in their weights.
   */
  public Layer secretLower(Party owner) {
    return lowerOf(owner)
        .secretLayers()
        .orElseThrow(
            () -> new IllegalArgumentException(owner + " has only plain layers; use lower"));
  }

  /** A handle on the layers that an owner runs in the clear, once the model is made. */
  public Placed<Layer> lower(Party owner) {
    return lowerOf(owner)
        .plainLayers()
        .orElseThrow(
            () -> new IllegalArgumentException(owner + " has only secret layers; use secretLower"));
  }

  private Lower lowerOf(Party owner) {
    return model().lowers().stream()
        .filter(lower -> lower.owner().equals(owner))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(owner + " has no lower layers"));
  }

  private List<Lower> lowers() {
    if (lowers.isEmpty()) {
      plans.forEach(plan -> lowers.add(new Lower(plan)));
    }
    return lowers;
  }

  private Data data() {
    return given(data, "initialize() first");
  }

  private SplitModel model() {
    if (model == null) {
      throw new IllegalStateException("the learner has no model yet, or has finished");
    }
    return model;
  }

  private static <T> T given(@Nullable T part, String what) {
    if (part == null) {
      throw new IllegalStateException("a split learner needs " + what);
    }
    return part;
  }
}
