package io.crypten4j.federated.split;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One owner's columns and layers below the cut, as every party sees them. */
final class Lower {
  record Plan(Columns columns, Supplier<? extends Layer> layers, boolean learns) {}

  /** Exists at the owner only. */
  private static final class Own {
    private final Tensor training;
    private final Tensor validation;
    private @Nullable Optimizer optimizer;
    private @Nullable Tensor output;

    Own(Columns columns) {
      training = Tensor.of(columns.training().get());
      validation = Tensor.of(columns.validation().get());
    }

    PlainTensor forward(Layer layers, Tensor rows, boolean learns) {
      Tensor x = training.indexSelect(0, rows);
      if (!learns) {
        return infer(layers, x);
      }
      output = layers.train().forward(x);
      return output.plain();
    }

    void step(PlainTensor gradient) {
      Objects.requireNonNull(optimizer).zeroGrad();
      Objects.requireNonNull(output).backward(Tensor.of(gradient));
      optimizer.step();
      output = null;
    }
  }

  /** An owner's layers with its data, since a handle can feed one function. */
  private record Model(Own own, Layer layers) {}

  private final Plan plan;
  private final Party owner;
  private final Placed<Own> own;
  private @Nullable Placed<Layer> layers;
  private @Nullable Placed<Model> model;

  /** Loads the columns at their owner. */
  Lower(Plan plan) {
    this.plan = plan;
    this.owner = plan.columns().owner();
    this.own = owner.run(() -> new Own(plan.columns()));
  }

  Party owner() {
    return owner;
  }

  Placed<Layer> layers() {
    return Objects.requireNonNull(layers);
  }

  void requireRows(int training, int validation) {
    String rows = own.revealText(o -> o.training.size(0) + " and " + o.validation.size(0));
    String expected = training + " and " + validation;
    if (!rows.equals(expected)) {
      throw new IllegalArgumentException(
          owner + " has " + rows + " training and validation rows; the labels have " + expected);
    }
  }

  void makeModel(Function<List<Parameter>, Optimizer> optimizer) {
    layers = owner.run(plan.layers());
    model =
        owner.run(
            own,
            layers,
            (data, made) -> {
              if (plan.learns()) {
                if (made.parameters().stream().allMatch(Parameter::isFrozen)) {
                  throw new IllegalArgumentException(
                      "the lower layers of " + owner + " have nothing to train; use frozenLower");
                }
                data.optimizer = optimizer.apply(made.parameters());
              }
              return new Model(data, made);
            });
  }

  /** The secret activations of these training rows: a leaf of the graph, if the layers learn. */
  Tensor forward(Tensor rows) {
    Tensor cut = secret(m -> m.own().forward(m.layers(), rows, plan.learns()));
    return plan.learns() ? cut.withGrad() : cut;
  }

  Tensor forwardValidation(Tensor rows) {
    return secret(m -> infer(m.layers(), m.own().validation.indexSelect(0, rows)));
  }

  /** Gives the owner alone the gradient of what {@link #forward} returned, and takes a step. */
  void revealGradientAndStep(Tensor cut) {
    if (plan.learns()) {
      Tensor gradient = cut.grad().orElseGet(() -> Tensor.full(cut.shape(), 0));
      Optional<PlainTensor> values = gradient.revealTo(owner);
      own.use(data -> data.step(values.orElseThrow()));
    }
  }

  void close() {
    try (own) {
      if (model != null) {
        model.close();
      }
      if (layers != null) {
        layers.close();
      }
    }
  }

  private Tensor secret(Function<Model, PlainTensor> activations) {
    return Tensor.of(Objects.requireNonNull(model).share(activations));
  }

  private static PlainTensor infer(Layer layers, Tensor x) {
    return Tensor.noGrad(() -> layers.eval().forward(x)).to(DType.REAL).plain();
  }
}
