package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Shadow;
import io.crypten4j.core.spi.tensor.Value;

/** Between reals and the integers that encode them, for code that keeps its own exponents. */
public final class RawWords {
  private RawWords() {}

  /** Integers below 2^62 as reals, in steps of 2^-bits. */
  public static Value asReals(Value words, int bits) {
    return Operation.of("asReals", words)
        .elementwise()
        .withArguments(() -> (long) bits)
        .run(
            in -> in[0].as(DType.REAL).mapReals(word -> Math.scalb(word, -bits)),
            call ->
                call.real(call.fixed(words, 0).relabelled(bits).withScale(call.scale(DType.REAL))));
  }

  /** Integers that are all 0 or 1 as booleans, without the comparison that a cast takes. */
  public static Value asBooleans(Value words) {
    return Operation.of("asBooleans", words)
        .elementwise()
        .run(in -> in[0].as(DType.BOOL), call -> call.result(call.fixed(words, 0), DType.BOOL));
  }

  /** Secret reals as whole numbers of steps of 2^-bits. */
  public static Value of(Secret reals, int bits) {
    Secret words =
        (Secret)
            Operation.of("asWords", reals)
                .elementwise()
                .withArguments(() -> (long) bits)
                .run(
                    in -> in[0].mapReals(real -> Math.scalb(real, bits)).as(DType.INT),
                    call -> call.result(call.fixed(reals, bits).relabelled(0), DType.INT));
    // The last bits differ from those of doubles, and integers magnify that.
    Shadow.restart(words);
    return words;
  }
}
