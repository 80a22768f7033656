package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.functions.Choice;
import io.crypten4j.core.internal.fixed.functions.SortingNetwork;
import io.crypten4j.core.internal.fixed.functions.Tournament;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Trace;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import java.util.List;
import java.util.function.BiFunction;

/** Elements chosen by their order along one dimension, which stays. Ties go to the lower index. */
public interface Selection {
  Value values();

  /** Where each value came from. A secret selection computes this only when asked. */
  Value indices();

  /** The gradient: a tensor shaped like the values, put back in their places among zeros. */
  Value putBack(Value chosen);

  static Selection largest(Value x, int dim) {
    if (x.shape().size(dim) == 0) {
      throw new IllegalArgumentException(
          "max: dimension " + dim + " of shape " + x.shape() + " is empty");
    }
    return x instanceof Plain plain
        ? PlainSelection.largest(plain, dim)
        : secret(
            "max", (Secret) Infinities.oneLayer(x), dim, Tournament::new, PlainSelection::largest);
  }

  static Selection ascending(Value x, int dim) {
    return x instanceof Plain plain
        ? PlainSelection.ascending(plain, dim)
        : secret(
            "sort",
            (Secret) Infinities.oneLayer(x),
            dim,
            SortingNetwork::new,
            PlainSelection::ascending);
  }

  private static Selection secret(
      String name,
      Secret x,
      int dim,
      BiFunction<Limbs, Integer, Choice> choose,
      BiFunction<Plain, Integer, Selection> plainForm) {
    record Chosen(Choice choice, Secret values) {}
    Chosen made =
        Operation.of(name, x)
            .masks(Operation.Masks.MOVED)
            .withArguments(() -> (long) dim)
            .plan(
                call -> {
                  Choice choice = choose.apply(x.limbs(), dim);
                  return new Chosen(choice, call.marked(call.result(choice.values(), x.dtype())));
                },
                chosen -> List.of(chosen.values()),
                in -> List.of(plainForm.apply(in[0], dim).values()));
    Choice choice = made.choice();
    Secret values = made.values();
    return new Selection() {
      @Override
      public Value values() {
        return values;
      }

      @Override
      public Value indices() {
        return Operation.of(name + " indices", values)
            .masks(Operation.Masks.HANDLED)
            .plan(
                call -> call.result(choice.indices(), DType.INT),
                in -> plainForm.apply(Trace.exact(x), dim).indices());
      }

      @Override
      public Value putBack(Value chosen) {
        DType type = Types.widest(DType.INT, chosen.dtype());
        return Operation.of(name + " gradient", values, chosen)
            .masks(Operation.Masks.HANDLED)
            .plan(
                call ->
                    call.result(
                        call.limbs(chosen, call.scale(type)).selected(choice::putBack), type),
                in -> plainForm.apply(Trace.exact(x), dim).putBack(in[1]));
      }
    };
  }
}
