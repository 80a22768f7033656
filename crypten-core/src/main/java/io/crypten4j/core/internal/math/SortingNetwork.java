package io.crypten4j.core.internal.math;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.MergeLayer;
import io.crypten4j.core.internal.layout.Rows;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Linear;
import java.util.ArrayList;
import java.util.List;

/**
 * A stable ascending sort along a dimension, by Batcher's odd-even merges. Which pairs are compared
 * depends on the size alone, and no comparison is revealed.
 */
public final class SortingNetwork implements Choice {
  private final int dim;
  private final List<MergeLayer> layers;
  private final List<Bits> swaps = new ArrayList<>();
  private Limbs values;
  private Fixed indices;

  public SortingNetwork(Limbs x, int dim) {
    this.dim = dim;
    int size = x.shape().size(dim);
    layers = MergeLayer.network(size);
    values = x.active();
    indices = Tournament.positions(x.machine(), x.shape(), dim);
    Linear linear = x.machine().linear();
    for (MergeLayer layer : layers) {
      Limbs gap = values.mapped(limb -> gap(limb, layer, dim), 2);
      Fixed indexGap = gap(indices, layer, dim);
      List<Bits> below = gap.below(0, 1);
      Bits tied = linear.xor(below.get(0), below.get(1));
      Bits crossed = indexGap.belowWithin(Fixed.ceilLog2(size), 0).get(0);
      Bits swap = linear.xor(below.get(0), x.machine().primitives().and(List.of(tied, crossed)));
      swaps.add(swap);
      values =
          Limbs.joined(
              List.of(values, gap.keptWhere(swap)),
              values.digits(),
              false,
              both -> exchange(both.get(0), both.get(1), layer, dim));
      indices = exchange(indices, indexGap.keptWhere(swap), layer, dim);
    }
  }

  /** The upper element of each pair less the lower. */
  private static Fixed gap(Fixed x, MergeLayer layer, int dim) {
    Rows rows = Shapes.rows(x.shape(), dim);
    Shape pairs = x.shape().with(dim, layer.low().length);
    return x.map(pairs, words -> rows.take(words, layer.high()))
        .minus(x.map(pairs, words -> rows.take(words, layer.low())));
  }

  private static Fixed exchange(Fixed x, Fixed moved, MergeLayer layer, int dim) {
    Rows rows = Shapes.rows(x.shape(), dim);
    int length = x.shape().numel();
    Fixed raised =
        moved.map(
            x.shape(), words -> rows.spread(words, layer.low(), Addition.RING, new long[length]));
    Fixed lowered =
        moved.map(
            x.shape(), words -> rows.spread(words, layer.high(), Addition.RING, new long[length]));
    return x.plus(raised).minus(lowered);
  }

  @Override
  public Limbs values() {
    return values;
  }

  @Override
  public Fixed indices() {
    return indices;
  }

  @Override
  public Fixed putBack(Fixed chosen) {
    Fixed moved = chosen;
    for (int i = layers.size() - 1; i >= 0; i--) {
      moved =
          exchange(
              moved, gap(moved, layers.get(i), dim).keptWhere(swaps.get(i)), layers.get(i), dim);
    }
    return moved;
  }
}
