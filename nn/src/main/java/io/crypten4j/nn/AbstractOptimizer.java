package io.crypten4j.nn;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.core.internal.observe.Scopes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What this library's optimisers have in common: a rate, and for each parameter a count and named
 * tensors. For one of your own, implement {@link Optimizer}.
 */
public abstract sealed class AbstractOptimizer implements Optimizer permits Sgd, Adam {
  private static final String RATE = "lr";
  private static final String STEP = "step";

  /** The tensors that are kept for one parameter, after so many steps. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Memory(long steps, Tensor[] slots) {}

  final List<Parameter> parameters;
  private final List<String> slotNames;
  private List<Memory> memories = new ArrayList<>();
  private double learningRate;

  AbstractOptimizer(List<Parameter> parameters, double learningRate, List<String> slotNames) {
    if (parameters.isEmpty()) {
      throw new IllegalArgumentException(
          "the optimiser got no parameters. A layer inside a lambda hides its own: put it in a Sequential, or add it to an AbstractLayer as a child");
    }
    this.parameters = parameters.stream().distinct().toList();
    this.slotNames = slotNames;
    this.learningRate = Require.notNegative("the learning rate", learningRate);
    for (Parameter parameter : this.parameters) {
      Tensor zeros = Tensor.full(parameter.get().shape(), 0);
      memories.add(new Memory(0, slotNames.stream().map(name -> zeros).toArray(Tensor[]::new)));
    }
  }

  /** Returns the new value, and replaces the slots, which start as zeros. Steps count from 1. */
  abstract Tensor update(Tensor value, Tensor gradient, Tensor[] slots, long step);

  /** A setting makes a new optimiser, which would silently lose this one's progress. */
  final void requireUnused() {
    if (memories.stream().anyMatch(memory -> memory.steps() > 0)) {
      throw new IllegalStateException("choose an optimiser's settings before its first step");
    }
  }

  @Override
  public final void zeroGrad() {
    parameters.forEach(Parameter::zeroGrad);
  }

  @Override
  public final void step() {
    Scopes.within(Scopes.Update::new, this::updateAll)
        .ifPresent(updated -> Probe.stepped(updated.shared()));
  }

  /** Returns one of the new values that are secret, through which an observer is found. */
  private Optional<Tensor> updateAll() {
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      Tensor gradient = parameter.grad().orElse(null);
      if (gradient != null && !parameter.isFrozen()) {
        Memory next = new Memory(memories.get(i).steps() + 1, memories.get(i).slots().clone());
        parameter.set(update(parameter.get().detach(), gradient, next.slots(), next.steps()));
        memories.set(i, next);
      }
    }
    return parameters.stream().map(Parameter::get).filter(Tensor::isSecret).findFirst();
  }

  @Override
  public final double learningRate() {
    return learningRate;
  }

  @Override
  public final void setLearningRate(double learningRate) {
    this.learningRate = Require.notNegative("the learning rate", learningRate);
  }

  @Override
  public final Map<String, Tensor> state() {
    Map<String, Tensor> state = new LinkedHashMap<>();
    state.put(RATE, Tensor.scalar(learningRate));
    for (int i = 0; i < memories.size(); i++) {
      Memory memory = memories.get(i);
      state.put(i + "." + STEP, Tensor.ofLongs(memory.steps()).squeeze(0));
      for (int slot = 0; slot < slotNames.size(); slot++) {
        state.put(i + "." + slotNames.get(slot), memory.slots()[slot]);
      }
    }
    return state;
  }

  @Override
  public final void loadState(Map<String, Tensor> state) {
    States.requireLike("the optimiser", state(), state);
    double rate = publicNumber(state, RATE);
    List<Memory> loaded = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      String prefix = i + ".";
      loaded.add(
          new Memory(
              (long) publicNumber(state, prefix + STEP),
              slotNames.stream()
                  .map(name -> States.entry(state, prefix + name).to(DType.REAL))
                  .toArray(Tensor[]::new)));
    }
    learningRate = rate;
    memories = loaded;
  }

  private static double publicNumber(Map<String, Tensor> state, String name) {
    Tensor entry = States.entry(state, name);
    Require.that(!entry.isSecret(), "the state's " + name, "secret", "a plain number");
    return Require.notNegative("the state's " + name, entry.plain().item());
  }
}
