package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Probe;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A function of a tensor, with any parameters that it has. A method reference such as {@code
 * Tensor::relu} is a layer without parameters. One layer serves plain and secret tensors alike. To
 * write one with parts, extend {@link AbstractLayer}.
 */
@FunctionalInterface
public interface Layer {
  /** Applies the layer. */
  Tensor forward(Tensor input);

  /** The layers directly inside this one, by name, in a fixed order. */
  default Map<String, Layer> children() {
    return Map.of();
  }

  /** The parameters by PyTorch's names, such as {@code 0.weight}, in a fixed order. */
  default Map<String, Parameter> namedParameters() {
    return States.nested(Map.of(), children(), Layer::namedParameters);
  }

  /** What a layer keeps but no optimiser moves, such as running statistics. Each is frozen. */
  default Map<String, Parameter> namedBuffers() {
    return States.nested(Map.of(), children(), Layer::namedBuffers);
  }

  /** The parameters, each once. */
  default List<Parameter> parameters() {
    return namedParameters().values().stream().distinct().toList();
  }

  /** The values of the parameters and then the buffers, by PyTorch's {@code state_dict} names. */
  default Map<String, Tensor> state() {
    Map<String, Tensor> state = new LinkedHashMap<>();
    States.holders(this).forEach((name, holder) -> state.put(name, holder.get().detach()));
    return state;
  }

  /**
   * Takes these values, each plain or secret as it is given.
   *
   * @throws IllegalArgumentException naming each missing, extra or misshapen entry; nothing changes
   */
  default void loadState(Map<String, Tensor> state) {
    States.requireLike("the model", state(), state);
    States.holders(this).forEach((name, holder) -> holder.set(States.entry(state, name)));
  }

  /** Whether this is in training mode, as a new layer is. */
  default boolean isTraining() {
    return children().values().stream().allMatch(Layer::isTraining);
  }

  /** Sets the mode of this layer and of all inside it, and returns this layer. */
  default Layer train(boolean training) {
    children().values().forEach(child -> child.train(training));
    return this;
  }

  /** Training mode: dropout drops, and batch norms use and track each batch's statistics. */
  default Layer train() {
    return train(true);
  }

  /** Evaluation mode. Gradients still flow, unless inside {@link Tensor#noGrad}. */
  default Layer eval() {
    return train(false);
  }

  /** Stops gradients to every parameter, and returns this layer. */
  default Layer freeze() {
    parameters().forEach(parameter -> parameter.setFrozen(true));
    return this;
  }

  /** Lets gradients reach every parameter, and returns this layer. */
  default Layer unfreeze() {
    parameters().forEach(parameter -> parameter.setFrozen(false));
    return this;
  }

  /**
   * Replaces every plain parameter and buffer by a sharing of the owner's value, and returns this
   * layer. The others need only the same architecture, and learn no value.
   */
  default Layer secret(Party owner) {
    // The children come here too, but with nothing left to share.
    Probe.model(
        owner.session(),
        () ->
            state().values().stream().allMatch(Tensor::isSecret) ? List.of() : LayerNames.of(this));
    for (Parameter holder : States.holders(this).values()) {
      Tensor value = holder.get();
      if (!value.isSecret()) {
        holder.set(Tensor.secret(owner, value.shape(), DType.REAL, value::plain));
        holder.zeroGrad();
      }
    }
    // A child may hold more than its state, as an imported model holds constants.
    children().values().forEach(child -> child.secret(owner));
    return this;
  }

  /** Discloses every parameter and buffer to all parties, and returns this layer, now plain. */
  default Layer reveal() {
    for (Parameter holder : States.holders(this).values()) {
      holder.set(Tensor.of(Purpose.of("a layer's weights", () -> holder.get().reveal())));
      holder.zeroGrad();
    }
    children().values().forEach(Layer::reveal);
    return this;
  }

  /**
   * Discloses the {@link #state} to one party, and is empty at the others. This layer stays secret
   * at all of them, so they can go on using it together.
   */
  default Optional<Map<String, Tensor>> revealTo(Party party) {
    Map<String, Tensor> plain = new LinkedHashMap<>();
    state()
        .forEach(
            (name, value) ->
                Purpose.of("a layer's weights", () -> value.revealTo(party))
                    .ifPresent(v -> plain.put(name, Tensor.of(v))));
    return party.isSelf() ? Optional.of(plain) : Optional.empty();
  }

  /**
   * Like {@link #revealTo(Party)}, and gives the party a plain model of its own, in this one's
   * mode.
   *
   * @param architecture makes a new model like this one; it runs at that party only
   */
  default <L extends Layer> Optional<L> revealTo(Party party, Supplier<L> architecture) {
    return revealTo(party)
        .map(
            state -> {
              L copy = architecture.get();
              States.requireApart(this, copy);
              copy.loadState(state);
              States.copyModes(this, copy);
              return copy;
            });
  }
}
