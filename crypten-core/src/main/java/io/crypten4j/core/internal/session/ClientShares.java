package io.crypten4j.core.internal.session;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.value.Context;
import io.crypten4j.core.internal.value.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Additive shares that come from, or go to, someone who is no party. */
public final class ClientShares {
  private static final long MAX_BOUND = 1L << 61;

  private ClientShares() {}

  /**
   * The sum of all parties' words, forced between two raw bounds whatever those words are. Reals
   * have the session's precision. It takes over the array.
   */
  public static ArithmeticSharedTensor adoptClamped(
      Session session, long[] words, Shape shape, DType dtype, long low, long high) {
    if (words.length != shape.numel() || low > high || low < -MAX_BOUND || high > MAX_BOUND) {
      throw new IllegalArgumentException(
          "cannot adopt %d words as %s from %d to %d".formatted(words.length, shape, low, high));
    }
    Context context = Context.of(session);
    int scale = dtype == DType.REAL ? context.machine().fractionalBits() : 0;
    return context
        .transcript()
        .record(
            () -> "input of a client, " + dtype + " " + shape + " from " + low + " to " + high,
            () -> {
              Fixed any =
                  Fixed.of(context.machine(), context.exchange().adopt(words), shape, scale);
              // Two comparisons side by side could both wrap. In turn, the first gives 0 to
              // 2^63 - 1 for any word, and from there the second cannot wrap.
              Fixed aboveLow = notNegative(any.affine(1, -low));
              Fixed belowHigh = notNegative(aboveLow.affine(-1, high - low));
              return new Secret(context, belowHigh.affine(-1, high), dtype);
            });
  }

  /**
   * The sum of words that the same parties took out of another session, at the scale that they had
   * there. Nothing checks that they belong together. It takes over the array.
   */
  public static ArithmeticSharedTensor adopt(
      Session session, long[] words, Shape shape, DType dtype, int scale) {
    if (words.length != shape.numel()) {
      throw new IllegalArgumentException(
          "cannot adopt %d words as %s".formatted(words.length, shape));
    }
    Context context = Context.of(session);
    return context
        .transcript()
        .record(
            () -> "adopt " + dtype + " " + shape + " at scale " + scale,
            () ->
                new Secret(
                    context,
                    Fixed.of(context.machine(), context.exchange().adopt(words), shape, scale),
                    dtype));
  }

  /**
   * This party's share of each tensor, for a client who will collect all parties' shares. They are
   * freshly randomised, and given only once the parties have confirmed the same program.
   */
  public static List<long[]> revealShares(Session session, List<ArithmeticSharedTensor> tensors) {
    Context context = Context.of(session);
    List<Cell> cells = new ArrayList<>();
    Consumer<long[]> rerandomise =
        context
            .transcript()
            .record(
                () -> "reveal " + tensors.size() + " tensors to clients",
                () -> {
                  for (ArithmeticSharedTensor tensor : tensors) {
                    Secret secret = (Secret) tensor;
                    context.transcript().digest().add(secret.fingerprint());
                    cells.add(secret.fixed().flat().share());
                  }
                  Consumer<long[]> zeros = context.exchange().rerandomiser();
                  context.exchange().confirm();
                  return zeros;
                });
    context.machine().schedule().finish();
    List<long[]> shares = new ArrayList<>();
    for (Cell cell : cells) {
      long[] share = context.exchange().held(cell).clone();
      rerandomise.accept(share);
      shares.add(share);
    }
    return shares;
  }

  private static Fixed notNegative(Fixed x) {
    return x.minus(x.keptWhere(x.below(0).get(0)));
  }
}
