package io.crypten4j.nn;

/**
 * The learning rate as a function of the number of steps, or epochs, done so far. It has no state,
 * so a resumed run needs only its position: {@code optimizer.setLearningRate(schedule.rate(step))}.
 * Rates are public, so write your own with {@link StrictMath}, whose results are equal everywhere.
 */
@FunctionalInterface
public interface LrSchedule {
  /** The rate at this position, which counts from 0. */
  double rate(long position);

  /** One rate throughout. */
  static LrSchedule constant(double rate) {
    return exponential(rate, 1);
  }

  /** PyTorch's {@code StepLR}: times gamma after every so many positions. */
  static LrSchedule step(double initial, long period, double gamma) {
    Require.notNegative("the learning rate", initial);
    Require.notNegative("gamma", gamma);
    requireLength(period);
    return position -> initial * StrictMath.pow(gamma, (double) Math.floorDiv(position, period));
  }

  /** PyTorch's {@code ExponentialLR}: times gamma at every position. */
  static LrSchedule exponential(double initial, double gamma) {
    return step(initial, 1, gamma);
  }

  /** PyTorch's {@code CosineAnnealingLR}: half a wave down to the least rate, and then up again. */
  static LrSchedule cosine(double initial, long length, double least) {
    Require.notNegative("the learning rate", initial);
    Require.notNegative("the least learning rate", least);
    requireLength(length);
    return position ->
        least
            + (initial - least)
                * (1 + StrictMath.cos(Math.PI * (double) position / (double) length))
                / 2;
  }

  /** A line from one rate to another, which then stays. */
  static LrSchedule linear(double initial, long length, double last) {
    Require.notNegative("the learning rate", initial);
    Require.notNegative("the last learning rate", last);
    requireLength(length);
    return position ->
        position >= length
            ? last
            : initial + (last - initial) * (double) position / (double) length;
  }

  /** A line from this part of the first rate up to it, and then this schedule from its start. */
  default LrSchedule withWarmup(long length, double startFactor) {
    LrSchedule warmup =
        linear(rate(0) * Require.fraction("the start factor", startFactor), length, rate(0));
    return position -> position < length ? warmup.rate(position) : rate(position - length);
  }

  private static void requireLength(long length) {
    Require.that(length >= 1, "the schedule's length", length, "at least 1");
  }
}
