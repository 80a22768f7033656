package io.crypten4j.autograd.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.WordFunctions;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reals with 40 fractional bits, held as integers, for linear algebra that needs more digits than a
 * session's reals have. A product cuts each factor in two, so it is right to its last few places.
 *
 * <p>Values must stay below 2^22, and the sizes of a product's factors must add up to less than
 * 2^21 for each result. Nothing raises an alarm: the caller bounds its values, or tests its result.
 */
public final class WideReals {
  /** The fractional bits of {@link #words}. */
  public static final int BITS = 40;

  /** The fractional bits of {@link #high}. */
  public static final int HIGH_BITS = BITS / 2;

  private static final int SIGMOID_BITS = 23;

  private final Tensor words;
  private final Lazy high;
  private final Lazy low;

  /** A half is planned once, so that all its products share one opening. */
  private static final class Lazy {
    private @Nullable Supplier<Tensor> plan;
    private @Nullable Tensor planned;

    Lazy(Supplier<Tensor> plan) {
      this.plan = plan;
    }

    Tensor get() {
      if (plan != null) {
        planned = plan.get();
        plan = null;
      }
      return Objects.requireNonNull(planned);
    }
  }

  private WideReals(Tensor words, Lazy high, Lazy low) {
    this.words = words;
    this.high = high;
    this.low = low;
  }

  private static WideReals of(Tensor words, Supplier<Tensor> plan) {
    Lazy high = new Lazy(plan);
    return new WideReals(words, high, new Lazy(() -> words.sub(high.get().mul(1L << HIGH_BITS))));
  }

  /** From integers that count steps of 2^-40. */
  public static WideReals of(Tensor words) {
    return of(words, () -> truncate(words, HIGH_BITS));
  }

  /** A public number. */
  public static WideReals of(double value) {
    return of(Tensor.of(Plain.integer(word(value))));
  }

  /** A public multiple of the identity matrix. */
  public static WideReals diagonal(int size, double value) {
    return of(Tensor.eye(size).to(DType.INT).mul(word(value)));
  }

  /**
   * One, divided by 2^bits for each boolean along the last dimension that is true. The true ones
   * must come first.
   */
  public static WideReals shrunk(Tensor booleans, int bits) {
    long[] drops = new long[booleans.size(-1)];
    Arrays.setAll(drops, i -> word(Math.scalb(1 - Math.scalb(1.0, -bits), -i * bits)));
    return of(booleans.to(DType.INT).mul(Tensor.ofLongs(drops)).sum(-1).neg().add(word(1)));
  }

  /** The integer that stands for a number. */
  public static long word(double value) {
    return Math.round(Math.scalb(value, BITS));
  }

  /** Integers over a power of two, rounded up or down at random. */
  public static Tensor truncate(Tensor words, int bits) {
    return Tensor.of(WordFunctions.truncate(Value.of(words), bits));
  }

  /** The numbers in steps of 2^-40. */
  public Tensor words() {
    return words;
  }

  /** The numbers in steps of 2^-20, to within two. */
  public Tensor high() {
    return high.get();
  }

  /** Applies a sum, a move, a choice or an extreme to the words. */
  public WideReals map(UnaryOperator<Tensor> operation) {
    return of(operation.apply(words));
  }

  /** With the last two dimensions swapped. */
  public WideReals t() {
    return new WideReals(
        words.transpose(-1, -2),
        new Lazy(() -> high.get().transpose(-1, -2)),
        new Lazy(() -> low.get().transpose(-1, -2)));
  }

  /** The sum. */
  public WideReals add(WideReals other) {
    return of(words.add(other.words));
  }

  /** The sum with a public number. */
  public WideReals add(double other) {
    return add(of(other));
  }

  /** The difference. */
  public WideReals sub(WideReals other) {
    return of(words.sub(other.words));
  }

  /** A public value less this. Unlike {@link #sub}, it adds no round to the next product. */
  public WideReals subtractedFrom(WideReals constant) {
    return of(constant.words.sub(words), () -> constant.high().sub(high()));
  }

  /** The exact product with a public integer. */
  public WideReals times(long factor) {
    return of(words.mul(factor));
  }

  /** This over 2^bits. */
  public WideReals shiftRight(int bits) {
    return of(truncate(words, bits), () -> truncate(words, bits + HIGH_BITS));
  }

  /** The elementwise product. */
  public WideReals mul(WideReals other) {
    return product(other, Tensor::mul);
  }

  /** The matrix product. */
  public WideReals matmul(WideReals other) {
    return product(other, Tensor::matmul);
  }

  private WideReals product(WideReals other, BinaryOperator<Tensor> times) {
    Tensor main = times.apply(high(), other.high());
    Tensor cross = times.apply(high(), other.low.get()).add(times.apply(low.get(), other.high()));
    return of(
        main.add(truncate(cross, HIGH_BITS)),
        () -> truncate(main, HIGH_BITS).add(truncate(cross, BITS)));
  }

  /** Where this is below a public number. */
  public Tensor lt(double bound) {
    return words.lt(of(bound).words);
  }

  /** Where this is closer to zero than a public number. */
  public Tensor isWithin(double bound) {
    return lt(bound).logicalXor(lt(-bound));
  }

  /**
   * Along a new last dimension, whether this reaches {@code first}, and each multiple by 2^bits.
   */
  public Tensor reaches(double first, int bits, int count) {
    long[] thresholds = new long[count];
    Arrays.setAll(thresholds, i -> word(Math.scalb(first, i * bits)));
    return words.unsqueeze(-1).ge(Tensor.ofLongs(thresholds));
  }

  /** The root of the exponential, to about six digits and to 2^-24. It saturates at 2^14. */
  public WideReals expOfHalf() {
    return lifted(WordFunctions.exp(Value.of(high()), HIGH_BITS + 1), WordFunctions.EXP_BITS);
  }

  /** The logarithm, to 2^-21. What is not positive gives -100. */
  public WideReals log() {
    return lifted(WordFunctions.log(Value.of(words), BITS), BITS);
  }

  /** The sigmoid, to about six digits. */
  public WideReals sigmoid() {
    Tensor argument = high().mul(1L << (SIGMOID_BITS - HIGH_BITS));
    return lifted(WordFunctions.sigmoid(Value.of(argument), SIGMOID_BITS), SIGMOID_BITS);
  }

  /** One over the root, to about nine digits. Below 2^-28 the result is too small. */
  public WideReals rsqrt() {
    WideReals rough = log().times(-1).expOfHalf();
    return rough.mul(mul(rough).mul(rough).subtractedFrom(of(3))).shiftRight(1);
  }

  private static WideReals lifted(Value words, int bits) {
    return of(Tensor.of(words).mul(1L << (BITS - bits)));
  }
}
