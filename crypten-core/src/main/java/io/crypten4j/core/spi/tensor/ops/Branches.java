package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The decisions of trees, on integers whose size the caller knows. */
public final class Branches {
  /** The bits of a path of up to this length are joined in one round. */
  private static final int SHORT_PATH = 3;

  private Branches() {}

  /** Where integers that fit so many bits, the sign among them, are below zero. */
  public static Value negative(Value x, int width) {
    return Operation.of("negative", x)
        .elementwise()
        .withArguments(() -> (long) width)
        .run(
            in -> in[0].zipWords(in[0], x.shape(), DType.BOOL, (word, same) -> word >>> 63),
            call -> call.booleans(signs(call, x, width), x.shape()));
  }

  /** Where integers are odd. */
  public static Value odd(Value x) {
    return Operation.of("odd", x)
        .elementwise()
        .run(
            in -> in[0].zipWords(in[0], x.shape(), DType.BOOL, (word, same) -> word & 1),
            call ->
                call.booleans(
                    call.planner().backend().lowBits(call.fixed(x, 0).operand()), x.shape()));
  }

  /**
   * Walks down full trees, one in each column. A walk goes left where the margin is negative.
   *
   * @param margins a row for each node, level by level, of integers that fit the width
   * @return a row for each leaf, from the left: 1 where the walk ends, and 0 elsewhere
   */
  public static Value leaves(Value margins, int width) {
    int nodes = margins.shape().size(0);
    if (margins.shape().rank() != 2 || nodes == 0 || Integer.bitCount(nodes + 1) != 1) {
      throw new IllegalArgumentException(
          "full trees cannot have nodes of shape " + margins.shape());
    }
    int walks = margins.shape().size(1);
    Shape shape = Shape.of(nodes + 1, walks);
    return Operation.of("leaves", margins)
        .withArguments(() -> (long) width)
        .run(
            in -> walked(in[0].words(), shape),
            call -> {
              Backend backend = call.planner().backend();
              BitShare signs = signs(call, margins, width);
              List<BitShare> left =
                  IntStream.range(0, nodes)
                      .mapToObj(node -> backend.apply(new BitMap.Slice(node * walks, walks), signs))
                      .toList();
              List<Fixed> reached =
                  reached(backend, left, 0, Integer.bitCount(nodes)).stream()
                      .map(bits -> Fixed.ofBits(call.planner(), bits, Shape.of(walks)))
                      .toList();
              return call.result(
                  Fixed.map(shape, new LinearMap.Concat(1, shape.numel()), reached), DType.INT);
            });
  }

  private static Plain walked(long[] margins, Shape shape) {
    int nodes = shape.size(0) - 1;
    int walks = shape.size(1);
    long[] reached = new long[shape.numel()];
    for (int walk = 0; walk < walks; walk++) {
      int node = 0;
      while (node < nodes) {
        node = 2 * node + (margins[node * walks + walk] < 0 ? 1 : 2);
      }
      reached[(node - nodes) * walks + walk] = 1;
    }
    return Plain.wrap(DType.INT, shape, reached);
  }

  /** For each node so many levels below the root, where a walk from the root comes to it. */
  private static List<BitShare> reached(
      Backend backend, List<BitShare> left, int root, int levels) {
    List<BitShare> reached = new ArrayList<>();
    if (levels <= SHORT_PATH) {
      addPaths(backend, left, root, levels, List.of(), reached);
      return reached;
    }
    int upper = levels / 2;
    int node = ((root + 1) << upper) - 1;
    for (BitShare above : reached(backend, left, root, upper)) {
      for (BitShare below : reached(backend, left, node++, levels - upper)) {
        reached.add(backend.and(List.of(above, below)));
      }
    }
    return reached;
  }

  private static void addPaths(
      Backend backend,
      List<BitShare> left,
      int node,
      int levels,
      List<BitShare> path,
      List<BitShare> ends) {
    if (levels == 0) {
      ends.add(path.size() == 1 ? path.get(0) : backend.and(path));
      return;
    }
    int child = 2 * node;
    for (BitShare turn : List.of(left.get(node), backend.not(left.get(node)))) {
      addPaths(
          backend,
          left,
          ++child,
          levels - 1,
          Stream.concat(path.stream(), Stream.of(turn)).toList(),
          ends);
    }
  }

  /** The same tensor, which counts as overflowed if any of the secret conditions holds. */
  public static Value refusedWhere(Value x, Value conditions, String cause) {
    if (!(x instanceof Secret secret)) {
      return x;
    }
    return Operation.of("refusedWhere", x, conditions)
        .masks(Operation.Masks.MOVED)
        .run(
            in -> in[0],
            call -> {
              call.planner().alarms().raise(call.fixed(conditions, 0).bits(), cause);
              return secret.withLimbs(secret.limbs());
            });
  }

  private static BitShare signs(Operation call, Value x, int width) {
    return call.fixed(x, 0).lessThanWithin(width - 1, 0).get(0);
  }
}
