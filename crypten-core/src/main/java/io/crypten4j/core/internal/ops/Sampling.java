package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Powers;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Pieces;
import io.crypten4j.core.internal.protocol.Primitives;
import io.crypten4j.core.internal.protocol.Series;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.value.Context;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Secret random values. Each starts from words that every party draws in private. */
public final class Sampling {
  /**
   * The bits of the uniform number under a normal's logarithm, which set how far its tails reach.
   */
  private static final int TAIL_BITS = 40;

  private static final int FINE_BITS = 26;

  private Sampling() {}

  public static Secret uniform(Context context, Shape shape) {
    return Operation.in(context, "uniform " + shape)
        .plan(call -> call.real(fraction(context, shape, call.machine().fractionalBits())));
  }

  /** Box and Muller's method. A whole random word is a uniform angle as it stands. */
  public static Secret normal(Context context, Shape shape) {
    return Operation.in(context, "normal " + shape)
        .plan(
            call -> {
              Fixed logarithm =
                  Powers.log(fraction(context, shape, TAIL_BITS).affine(1, 1), FINE_BITS);
              Fixed radius = Powers.sqrt(logarithm.affine(-2, 0), 1, FINE_BITS);
              Series cosine = new Series(0, new double[] {1}, new double[] {0});
              Shared across =
                  call.machine().primitives().series(words(context, shape).flat(), 1, cosine);
              Fixed sample = radius.times(radius.with(across, Series.SCALE).withScale(FINE_BITS));
              return call.real(sample.withScale(call.machine().fractionalBits()));
            });
  }

  /** Of the 2^32 values of a random word's low half, the signs of w and w - t differ for 2t. */
  public static Secret bernoulli(Context context, double probability, Shape shape) {
    long threshold = Math.round(Math.scalb(probability, 31));
    return Operation.in(context, "bernoulli " + shape)
        .withArguments(() -> threshold)
        .plan(
            call -> {
              List<Bits> signs =
                  call.machine().primitives().below(words(context, shape).flat(), 32, 0, threshold);
              return call.result(
                  Fixed.ofBits(
                      call.machine(),
                      call.machine().linear().xor(signs.get(0), signs.get(1)),
                      shape),
                  DType.BOOL);
            });
  }

  /**
   * Counts the running sums that a uniform point below their total has passed. Nothing is rounded
   * up.
   */
  public static Secret choice(Value weights, int draws) {
    int dim = weights.shape().rank() - 1;
    Shape shape = weights.shape().with(dim, draws);
    return Operation.of("choice", weights)
        .withArguments(() -> (long) draws)
        .plan(
            call -> {
              int bits = call.machine().fractionalBits();
              Secret sums = (Secret) Movement.cumsum(weights, dim);
              Fixed total = ((Secret) weights).fixed().sum(dim).relabelled(0);
              Fixed coarse = fraction(call.context(), shape, bits).times(total);
              Fixed point =
                  coarse.plus(
                      Casts.floor(fraction(call.context(), shape, bits).times(total))
                          .relabelled(bits));
              Value points = Movement.reshape(call.real(point), withUnit(shape, dim + 1));
              Value steps =
                  Movement.reshape(
                      call.result(sums.fixed().relabelled(0), DType.INT),
                      withUnit(weights.shape(), dim));
              Value passed =
                  Movement.sum(Logic.not(Logic.less(points, steps)), new int[] {dim + 1});
              return (Secret) Movement.reshape(passed, shape);
            });
  }

  private static Shape withUnit(Shape shape, int at) {
    return Shape.of(
        IntStream.rangeClosed(0, shape.rank())
            .map(d -> d == at ? 1 : shape.size(d < at ? d : d - 1))
            .toArray());
  }

  /** A hidden order of rows, for secret tensors. */
  public record Order(Context context, long id, Primitives.Shuffle shuffle) {
    public Secret apply(Value rows) {
      return move("shuffle", (Secret) rows, shuffle::apply);
    }

    public Secret undo(Value rows) {
      return move("unshuffle", (Secret) rows, shuffle::undo);
    }

    private Secret move(String name, Secret rows, UnaryOperator<Shared> permutation) {
      return Operation.in(context, name, rows)
          .withArguments(() -> id)
          .plan(
              call ->
                  call.result(
                      rows.fixed()
                          .with(permutation.apply(rows.fixed().flat()), rows.fractionalBits()),
                      rows.dtype()));
    }
  }

  public static Order order(Context context, int rows) {
    return Operation.in(context, "order of " + rows)
        .plan(
            call ->
                new Order(
                    context,
                    call.machine().schedule().freshId(),
                    call.machine().primitives().shuffle(rows)));
  }

  private static Fixed words(Context context, Shape shape) {
    return Fixed.of(
        context.machine(),
        Shared.of(context.machine().schedule(), context.exchange().random(shape.numel())),
        shape,
        0);
  }

  /** A uniform multiple of {@code 2^-bits} in [0, 1). */
  private static Fixed fraction(Context context, Shape shape, int bits) {
    int length = shape.numel();
    List<Bits> digits =
        IntStream.range(0, bits)
            .mapToObj(bit -> new Bits(length, context.exchange().random(Bits.wordsFor(length))))
            .toList();
    Pieces weights = Pieces.offsets(IntStream.range(0, bits).mapToLong(bit -> 1L << bit).toArray());
    return Fixed.of(
        context.machine(),
        context.machine().primitives().piecewise(digits, null, List.of(weights)).get(0),
        shape,
        bits);
  }
}
