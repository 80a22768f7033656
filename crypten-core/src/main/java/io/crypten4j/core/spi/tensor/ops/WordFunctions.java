package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.functions.Exponential;
import io.crypten4j.core.internal.fixed.functions.Powers;
import io.crypten4j.core.internal.fixed.functions.Smooth;
import io.crypten4j.core.spi.math.Curve;
import io.crypten4j.core.spi.tensor.Value;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Functions of integers that count steps of 2^-bits, for code that keeps its own scales. They do
 * not depend on the session's precision, and test nothing: the caller answers for the ranges.
 */
public final class WordFunctions {
  /** The fractional bits of an exponential. About 24 of them are right. */
  public static final int EXP_BITS = 32;

  private WordFunctions() {}

  /** Integers below 2^62 over a power of two, rounded up or down at random. */
  public static Value truncate(Value words, int bits) {
    return Operation.of("truncateWords", words)
        .elementwise()
        .withArguments(() -> (long) bits)
        .run(
            in -> in[0].zipWords(in[0], words.shape(), DType.INT, (word, same) -> word >> bits),
            call -> call.result(call.fixed(words, 0).relabelled(bits).withScale(0), DType.INT));
  }

  /** The result has {@link #EXP_BITS}, and saturates at 2^14. */
  public static Value exp(Value words, int bits) {
    return apply("exp", words, bits, EXP_BITS, StrictMath::exp, x -> Exponential.exp(x, EXP_BITS));
  }

  /** The result has as many bits, of which about 22 are right. What is not positive gives -100. */
  public static Value log(Value words, int bits) {
    return apply("log", words, bits, bits, StrictMath::log, x -> Powers.log(x, bits));
  }

  /** The result has as many bits, of which up to 23 are right. */
  public static Value sigmoid(Value words, int bits) {
    return apply(
        "sigmoid", words, bits, bits, Curve.SIGMOID::at, x -> Smooth.curve(x, Curve.SIGMOID));
  }

  /**
   * Secret words as reals with {@code scale} fractional bits, and a low limb for the rest.
   *
   * @param failed secret booleans, any of which raises the alarm for this cause
   */
  public static Value toReals(Value words, int bits, int scale, Value failed, String cause) {
    return Operation.of("wordsToReals", words, failed)
        .withArguments(() -> (long) bits * Long.SIZE + scale)
        .run(
            in -> in[0].as(DType.REAL).mapReals(word -> Math.scalb(word, -bits)),
            call -> {
              call.planner().alarms().raise(Logic.bitsOf(call, failed, failed.shape()), cause);
              return call.real(
                  Limbs.split(call.fixed(words, 0).relabelled(bits), scale, Digits.ACTIVE));
            });
  }

  private static Value apply(
      String name,
      Value words,
      int bits,
      int resultBits,
      DoubleUnaryOperator plain,
      UnaryOperator<Fixed> secret) {
    return Operation.of(name + "OfWords", words)
        .elementwise()
        .withArguments(() -> (long) bits)
        .run(
            in ->
                in[0]
                    .as(DType.REAL)
                    .mapReals(
                        x -> Math.scalb(plain.applyAsDouble(Math.scalb(x, -bits)), resultBits))
                    .as(DType.INT),
            call ->
                call.result(
                    secret.apply(call.fixed(words, 0).relabelled(bits)).relabelled(0), DType.INT));
  }
}
