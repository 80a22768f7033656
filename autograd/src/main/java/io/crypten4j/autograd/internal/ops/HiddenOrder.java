package io.crypten4j.autograd.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Casts;
import io.crypten4j.core.spi.tensor.ops.Sampling;
import io.crypten4j.core.spi.words.random.Permutations;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * A secret permutation as two halves: a shuffle that no member knows, and a public rest. The rest
 * is the shuffled permutation, which is uniform and so can be opened.
 */
public final class HiddenOrder {
  private static final int CHECKSUMS = 2;

  private final Context context;
  private final Sampling.Order shuffle;
  private final int[] sources;
  private final int[] targets;

  /** Opening anything but a permutation would show which values it holds. */
  public HiddenOrder(Tensor order) {
    context = Context.of(order.shared().session());
    shuffle = Sampling.order(context, order.numel());
    sources =
        checked(
            Tensor.of(
                Purpose.of(
                    "a secret order of rows, after a shuffle that makes it uniform",
                    () -> shuffled(order).reveal())));
    targets = Permutations.inverse(sources);
  }

  /** The elements of a plain permutation. */
  public static int[] checked(Tensor order) {
    long[] values = order.plain().toLongs();
    boolean[] seen = new boolean[values.length];
    for (long value : values) {
      if (value < 0 || value >= seen.length || seen[(int) value]) {
        throw notAPermutation(values.length);
      }
      seen[(int) value] = true;
    }
    return Arrays.stream(values).mapToInt(value -> (int) value).toArray();
  }

  /**
   * Opens one bit: whether the product of all {@code point + 2 * element} is that of a permutation.
   * The factors are odd, so none takes bits from the product.
   */
  public static void requireChecksum(Tensor order) {
    Session session = order.shared().session();
    int rows = order.numel();
    long[] points =
        new SplittableRandom(session.publicSeed()).longs(CHECKSUMS).map(p -> p | 1).toArray();
    long[] expected =
        Arrays.stream(points)
            .map(p -> LongStream.range(0, rows).reduce(1, (product, i) -> product * (p + 2 * i)))
            .toArray();
    Tensor products = order.mul(2).add(Tensor.ofLongs(points).unsqueeze(1)).prod(1);
    if (Purpose.of(
                "whether a secret order of rows is a permutation",
                () -> products.sub(Tensor.ofLongs(expected)).eq(0).all().reveal())
            .item()
        == 0) {
      Context.of(session).failTogether();
      throw notAPermutation(rows);
    }
  }

  private static IllegalArgumentException notAPermutation(int rows) {
    return new IllegalArgumentException(
        "permuteRows: the order is not a permutation; expected each of 0 to %s once"
            .formatted(rows - 1));
  }

  public Tensor apply(Tensor x) {
    return unshuffled(Moves.take(x, 0, sources));
  }

  public Tensor undo(Tensor x) {
    return Moves.take(shuffled(x), 0, targets);
  }

  private Tensor shuffled(Tensor x) {
    return Tape.record(shuffle.apply(secret(x)), new TensorOp.Shuffle(this::unshuffled), x);
  }

  private Tensor unshuffled(Tensor x) {
    return Tape.record(shuffle.undo(secret(x)), new TensorOp.Shuffle(this::shuffled), x);
  }

  private Value secret(Tensor x) {
    return Value.of(x) instanceof Plain plain ? Casts.constant(context, plain) : Value.of(x);
  }
}
