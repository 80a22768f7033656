package io.crypten4j.federated.split;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.core.spi.tensor.ops.SplitInputs;
import io.crypten4j.federated.split.PlainPart.Use;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One owner's columns and layers below the cut, as every party sees them. */
final class Lower {
  /**
   * The plain layers come first, and the secret ones after them.
   *
   * @param revealsGradient whether the plain layers learn
   */
  record Plan(
      Columns columns,
      @Nullable Supplier<? extends Layer> plain,
      boolean revealsGradient,
      @Nullable Supplier<? extends Layer> secret) {}

  private final Plan plan;
  private final Party owner;
  private final Placed<PlainPart> own;
  private @Nullable Placed<Layer> plainLayers;
  private @Nullable Layer secretLayers;

  Lower(Plan plan) {
    this.plan = plan;
    this.owner = plan.columns().owner();
    this.own = owner.run(PlainPart::new);
  }

  Party owner() {
    return owner;
  }

  Optional<Placed<Layer>> plainLayers() {
    return Optional.ofNullable(plainLayers);
  }

  Optional<Layer> secretLayers() {
    return Optional.ofNullable(secretLayers);
  }

  /** Loads the owner's columns there, which must have as many rows as the labels. */
  void loadColumns(int training, int validation) {
    String rows =
        load(Use.TRAINING, plan.columns().training())
            + " and "
            + load(Use.VALIDATION, plan.columns().validation());
    String expected = training + " and " + validation;
    if (!rows.equals(expected)) {
      throw new IllegalArgumentException(
          owner + " has " + rows + " training and validation rows; the labels have " + expected);
    }
  }

  /** Loads rows at the owner, and tells all parties their number. */
  int load(Use use, Supplier<PlainTensor> rows) {
    return Announced.count(
        owner,
        Purpose.of(
            "an owner's number of rows",
            () ->
                own.revealText(
                    part -> {
                      PlainTensor values = rows.get();
                      // Plain layers may fill gaps or scale, so only their output can be judged.
                      if (plan.plain() == null) {
                        SplitInputs.requireInRange(owner, values);
                      }
                      return Integer.toString(part.load(use, values));
                    })));
  }

  void drop(Use use) {
    own.use(part -> part.drop(use));
  }

  void makeModel(Function<List<Parameter>, Optimizer> optimizer) {
    plainLayers().ifPresent(Placed::close);
    Supplier<? extends Layer> plain = plan.plain();
    if (plain != null) {
      plainLayers =
          owner.run(
              own,
              part -> {
                part.setLayers(plain.get());
                if (plan.revealsGradient()) {
                  requireTrainable(part.layers());
                  part.learnWith(optimizer);
                }
                return part.layers();
              });
    }
    Supplier<? extends Layer> secret = plan.secret();
    if (secret != null) {
      secretLayers = requireTrainable(secret.get()).secret(owner);
    }
  }

  private Layer requireTrainable(Layer layers) {
    if (layers.parameters().stream().allMatch(Parameter::isFrozen)) {
      throw new IllegalArgumentException(
          "the lower layers of " + owner + " have nothing to train; use frozenLower");
    }
    return layers;
  }

  /** What the owner makes secret of these rows: a leaf of the graph, if its plain layers learn. */
  Tensor input(Use use, Tensor rowNumbers) {
    Tensor input = OpaqueInput.share(own, part -> part.forward(use, rowNumbers));
    return use == Use.TRAINING && plan.revealsGradient() ? input.withGrad() : input;
  }

  /** The activations at the cut. */
  Tensor forward(Tensor input) {
    return (secretLayers == null ? input : secretLayers.forward(input)).to(DType.REAL);
  }

  /** If the plain layers learn, gives the owner alone the gradient of an {@link #input}. */
  void revealGradientAndStep(Tensor input) {
    if (plan.revealsGradient()) {
      Tensor gradient = input.grad().orElseGet(() -> Tensor.full(input.shape(), 0));
      Optional<PlainTensor> values =
          Purpose.of(
              "the gradient of the recipient's plain layers", () -> gradient.revealTo(owner));
      own.use(part -> part.step(values.orElseThrow()));
    }
  }

  /** The state of the plain layers, as a secret vector. */
  Tensor plainState() {
    return Tensor.of(own.share(PlainPart::pack));
  }

  /** Gives the owner its own {@link #plainState} back. */
  void loadPlainState(Tensor state) {
    Optional<PlainTensor> words =
        Purpose.of(
            "the saved state of the recipient's own plain layers", () -> state.revealTo(owner));
    own.use(part -> part.unpack(words.orElseThrow()));
  }

  void close() {
    try (own) {
      plainLayers().ifPresent(Placed::close);
    }
  }
}
