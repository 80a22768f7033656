package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.functions.Powers;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.Shuffle;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Intermediate;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Secret random values. Each starts from words that no member knows. */
public final class Sampling {
  /** The bits of the uniform number under the logarithm, which set how far the tails reach. */
  private static final int TAIL_BITS = 40;

  private static final int FINE_BITS = 26;

  /** Every standard sample is below {@code 2^REACH_BITS} in size. */
  private static final int REACH_BITS = 5;

  /** Noise is exactly uniform in the bits that lie this far below its scale. */
  private static final int SMOOTH_BITS = 12;

  private static final int RESPONSE_BITS = 40;

  /** A distribution around zero, with scale 1. */
  public enum Law {
    NORMAL,
    LAPLACE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private Sampling() {}

  public static Secret uniform(Context context, Shape shape) {
    return Operation.in(context, "uniform " + shape)
        .plan(
            call ->
                call.real(fraction(context, shape, call.planner().fractionalBits())).asNoise(true));
  }

  public static Secret standard(Context context, Law law, Shape shape) {
    return Operation.in(context, law + " " + shape)
        .plan(
            call ->
                call.real(sample(context, law, shape).withScale(call.planner().fractionalBits()))
                    .asNoise(true));
  }

  /** The largest scale of noise that has this many fractional bits. */
  public static double largestScale(Context context, int bits) {
    return Math.scalb(1.0, context.planner().rawBits() - REACH_BITS - bits);
  }

  /**
   * A sample times a scale lies on a coarse grid, and a sum with it would show the other term's
   * remainder. Uniform low bits fill the gaps. Their number is hidden from the dealer, who would
   * learn the scale from it.
   */
  public static Secret noise(Context context, Law law, Shape shape, double scale, int bits) {
    int filled = Math.max(0, Math.getExponent(scale) + bits - SMOOTH_BITS);
    long[] weights = new long[context.planner().rawBits() - REACH_BITS - SMOOTH_BITS];
    Arrays.setAll(weights, bit -> bit < filled ? 1L << bit : 0);
    return Operation.in(context, law + " noise " + shape)
        .withArguments(() -> new Digest().add(Double.doubleToLongBits(scale)).add(bits).value())
        .plan(
            call -> {
              Fixed scaled = sample(context, law, shape).withScale(FINE_BITS).times(scale, bits);
              Fixed filling = weightedBits(context, shape, weights).relabelled(bits);
              return call.real(scaled.plus(filling).affine(1, -((1L << filled) / 2))).asNoise(true);
            });
  }

  /**
   * Normals are by Box and Muller's method. A whole random word is a uniform angle as it stands.
   */
  private static Fixed sample(Context context, Law law, Shape shape) {
    Fixed logarithm = Powers.log(fraction(context, shape, TAIL_BITS).affine(1, 1), FINE_BITS);
    if (law == Law.LAPLACE) {
      return logarithm.negatedWhere(bits(context, shape));
    }
    Fixed radius = Powers.sqrt(logarithm.affine(-2, 0), 1, FINE_BITS);
    Series cosine = new Series(0, new double[] {1}, new double[] {0});
    Share across = context.planner().backend().series(words(context, shape).flat(), 1, cosine);
    return radius.times(radius.with(across, Series.SCALE).withScale(FINE_BITS));
  }

  /**
   * One uniform number decides. Each class has an interval of the same length, rounded up so that
   * epsilon is never exceeded, and beyond the intervals the label is kept.
   */
  public static Secret randomizedResponse(Secret labels, int classes, double epsilon) {
    double exact = Math.scalb(1 + 0x1p-45, RESPONSE_BITS) / (StrictMath.expm1(epsilon) + classes);
    long interval = (long) exact + 1;
    if (interval * classes > 1L << RESPONSE_BITS) {
      throw new IllegalArgumentException(
          "randomizedResponse: epsilon is "
              + epsilon
              + "; with "
              + classes
              + " classes, expected at least "
              + Math.scalb(2.0 * classes * classes, -RESPONSE_BITS));
    }
    long[] ends = LongStream.rangeClosed(1, classes).map(j -> j * interval).toArray();
    long[] steps = new long[classes];
    Arrays.setAll(steps, j -> j < classes - 1 ? -1 : classes - 1);
    return Operation.of("randomizedResponse", labels)
        .withArguments(() -> new Digest().add(ends).value())
        .plan(
            call -> {
              Fixed label = labels.fixed();
              List<BitShare> below =
                  fraction(call.context(), label.shape(), RESPONSE_BITS)
                      .lessThanWithin(RESPONSE_BITS + 1, ends);
              Backend backend = call.planner().backend();
              Share drawn = backend.piecewise(below, null, List.of(Pieces.offsets(steps))).get(0);
              Fixed kept = label.keptWhere(call.planner().backend().not(below.get(classes - 1)));
              return call.result(kept.plus(label.with(drawn, 0)), DType.INT);
            });
  }

  /** Of the 2^32 values of a random word's low half, the signs of w and w - t differ for 2t. */
  public static Secret bernoulli(Context context, double probability, Shape shape) {
    long threshold = Math.round(Math.scalb(probability, 31));
    return Operation.in(context, "bernoulli " + shape)
        .withArguments(() -> threshold)
        .plan(
            call -> {
              List<BitShare> signs =
                  call.planner().backend().lessThan(words(context, shape).flat(), 32, 0, threshold);
              return call.result(
                  Fixed.ofBits(
                      call.planner(),
                      call.planner().backend().xor(signs.get(0), signs.get(1)),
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
              int bits = call.planner().fractionalBits();
              Secret rounded = call.result(((Secret) weights).fixed(), weights.dtype());
              Secret sums = (Secret) Movement.cumsum(rounded, dim);
              Fixed total = rounded.fixed().sum(dim).relabelled(0);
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
  public record Order(Context context, long id, Shuffle shuffle, Intermediate observed) {
    public Secret apply(Value rows) {
      return move("shuffle", (Secret) rows, shuffle::apply);
    }

    public Secret undo(Value rows) {
      return move("unshuffle", (Secret) rows, shuffle::undo);
    }

    private Secret move(String name, Secret rows, UnaryOperator<Share> permutation) {
      return Operation.in(context, name, rows)
          .using(rows, observed)
          .masks(Operation.Masks.MOVED)
          .withArguments(() -> id)
          .plan(
              call ->
                  call.marked(
                      call.result(
                          rows.limbs()
                              .active()
                              .moved(
                                  limb -> limb.with(permutation.apply(limb.flat()), limb.scale())),
                          rows.dtype())));
    }
  }

  public static Order order(Context context, int rows) {
    Intermediate observed = new Intermediate(Shape.of(rows));
    return Operation.in(context, "order of " + rows)
        .giving(observed)
        .plan(
            call ->
                new Order(
                    context,
                    call.planner().backend().schedule().freshId(),
                    call.planner().backend().shuffle(rows),
                    observed));
  }

  private static Fixed words(Context context, Shape shape) {
    return Fixed.of(context.planner(), context.backend().random(shape.numel()), shape, 0);
  }

  /** A uniform multiple of {@code 2^-bits} in [0, 1). */
  private static Fixed fraction(Context context, Shape shape, int bits) {
    long[] weights = IntStream.range(0, bits).mapToLong(bit -> 1L << bit).toArray();
    return weightedBits(context, shape, weights).relabelled(bits);
  }

  /** The sum of a uniform bit times each weight. */
  private static Fixed weightedBits(Context context, Shape shape, long[] weights) {
    List<BitShare> digits =
        Arrays.stream(weights).mapToObj(weight -> bits(context, shape)).toList();
    List<Pieces> sum = List.of(Pieces.offsets(weights));
    return Fixed.of(
        context.planner(),
        context.planner().backend().piecewise(digits, null, sum).get(0),
        shape,
        0);
  }

  private static BitShare bits(Context context, Shape shape) {
    return context.backend().randomBits(shape.numel());
  }
}
