package io.crypten4j.test;

import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each operation on operands of any size from 1e-4 to 1e9: the result is right, or the documented
 * one outside a domain, or an error. The counts are printed.
 */
class SizesPropertyTest {
  private static final int TRIALS = Integer.getInteger("trials", 12);
  private static final double LIMIT = 0x1p30;
  private static final Set<String> STEPS = Set.of("lt", "where", "floor", "round");

  private enum Outcome {
    RIGHT,
    OUTSIDE_DOMAIN,
    /** A step fell the other way for an operand within half a last place of it. */
    STEP_OF_ROUNDED_OPERAND,
    ERROR_OUT_OF_RANGE,
    ERROR_IN_RANGE,
    WRONG
  }

  /**
   * The documented result takes the place of one that is not finite, or of any other that it
   * changes.
   */
  private record Operation(
      String name, BinaryOperator<Tensor> call, DoubleUnaryOperator documented) {}

  private static final DoubleUnaryOperator ZERO = value -> Double.isFinite(value) ? value : 0;
  private static final List<Operation> OPERATIONS = new ArrayList<>();

  private static void binary(String name, BinaryOperator<Tensor> call) {
    OPERATIONS.add(new Operation(name, call, value -> value));
  }

  private static void unary(String name, UnaryOperator<Tensor> call) {
    partial(name, call, value -> value);
  }

  private static void partial(
      String name, UnaryOperator<Tensor> call, DoubleUnaryOperator documented) {
    OPERATIONS.add(new Operation(name, (x, y) -> call.apply(x), documented));
  }

  static {
    binary("add", Tensor::add);
    binary("sub", Tensor::sub);
    binary("mul", Tensor::mul);
    binary("div", Tensor::div);
    binary("div, reversed", (x, y) -> y.div(x));
    binary("matmul", (x, y) -> x.matmul(y.t()));
    binary("outer", (x, y) -> x.select(0, 0).outer(y.select(1, 0)));
    binary(
        "conv1d",
        (x, y) ->
            x.unsqueeze(0).conv1d(y.narrow(1, 0, 2).unsqueeze(0), null, ConvOptions.defaults()));
    binary("lt", Tensor::lt);
    binary("maximum", Tensor::maximum);
    binary("where", (x, y) -> x.where(x.gt(0), y));
    binary("cosineSimilarity", (x, y) -> x.cosineSimilarity(y, 1));
    binary("mseLoss", Tensor::mseLoss);
    binary("l1Loss", Tensor::l1Loss);
    binary("huberLoss", Tensor::huberLoss);
    binary("smoothL1Loss", Tensor::smoothL1Loss);
    binary("layerNorm", (x, y) -> x.layerNorm(y.select(0, 0), null, 1e-5));
    binary("rmsNorm", (x, y) -> x.rmsNorm(y.select(0, 0), 1e-6));
    binary("prelu", Tensor::prelu);
    unary("crossEntropy", x -> x.crossEntropy(Tensor.arange(x.size(0)).mul(0)));
    unary(
        "binaryCrossEntropyWithLogits",
        x -> x.binaryCrossEntropyWithLogits(Tensor.full(x.shape(), 0.25)));
    unary("square", Tensor::square);
    unary("cube", x -> x.pow(3));
    unary("pow(-2)", x -> x.pow(-2));
    unary("reciprocal", Tensor::reciprocal);
    unary("abs", Tensor::abs);
    unary("relu", Tensor::relu);
    unary("clamp", x -> x.clamp(-1e-3, 1e4));
    unary("floor", Tensor::floor);
    unary("round", Tensor::round);
    unary("sin", Tensor::sin);
    unary("sigmoid", Tensor::sigmoid);
    unary("tanh", Tensor::tanh);
    unary("erf", Tensor::erf);
    unary("gelu", Tensor::gelu);
    unary("silu", Tensor::silu);
    unary("elu", Tensor::elu);
    unary("softplus", Tensor::softplus);
    unary("hardswish", Tensor::hardswish);
    unary("softmax", x -> x.softmax(1));
    unary("logSoftmax", x -> x.logSoftmax(1));
    unary("logsumexp", x -> x.logsumexp(1));
    unary("sum", x -> x.sum(1));
    unary("cumsum", x -> x.cumsum(0));
    unary("mean", x -> x.mean(1));
    unary("prod", x -> x.narrow(1, 0, 2).prod(1));
    unary("max", x -> x.max(1).values());
    unary("sort", x -> x.sort(1).values());
    unary("var", x -> x.var(1));
    unary("std", x -> x.std(1));
    unary("norm", x -> x.norm(2, 1));
    unary("normalize", x -> x.normalize(1));
    unary("batchNorm", x -> x.batchNorm(null, null, 1e-5));
    unary("avgPool1d", x -> x.avgPool1d(PoolOptions.kernel(2)));
    partial("exp", Tensor::exp, value -> Math.min(value, LIMIT));
    partial("log", Tensor::log, value -> Double.isFinite(value) ? value : -100);
    partial("sqrt", Tensor::sqrt, ZERO);
    partial("rsqrt", Tensor::rsqrt, ZERO);
    partial("pow(1.5)", x -> x.pow(1.5), ZERO);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void noResultIsSilentlyWrong(int parties) {
    Map<Outcome, List<String>> outcomes =
        run(
            parties,
            Settings.defaults(),
            mpc -> {
              Random random = new Random(parties);
              Map<Outcome, List<String>> found = new EnumMap<>(Outcome.class);
              for (Outcome outcome : Outcome.values()) {
                found.put(outcome, new ArrayList<>());
              }
              for (Operation operation : OPERATIONS) {
                for (int trial = 0; trial < TRIALS; trial++) {
                  Shape shape =
                      trial % 12 == 11
                          ? Shape.of(32, 32)
                          : Shape.of(random.nextInt(2, 9), random.nextInt(2, 17));
                  Tensor x = draw(random, shape);
                  Tensor y = draw(random, shape);
                  Tensor result =
                      operation.call.apply(secret(mpc, x), trial % 3 == 0 ? y : secret(mpc, y));
                  found
                      .get(judge(operation, result, x, y))
                      .add(
                          "%s of %.2g and %.2g, trial %d"
                              .formatted(
                                  operation.name,
                                  x.abs().max().item(),
                                  y.abs().max().item(),
                                  trial));
                }
              }
              return found;
            });
    outcomes.forEach(
        (outcome, cases) ->
            System.out.println(parties + " parties, " + outcome + ": " + cases.size()));
    assertThat(outcomes.get(Outcome.WRONG)).isEmpty();
    assertThat(outcomes.get(Outcome.ERROR_IN_RANGE)).isEmpty();
    assertThat(outcomes.get(Outcome.ERROR_OUT_OF_RANGE)).isNotEmpty();
    assertThat(outcomes.get(Outcome.OUTSIDE_DOMAIN)).isNotEmpty();
  }

  /**
   * Doubles, uniform up to a size whose logarithm is uniform. One tensor in two has no negatives.
   */
  private static Tensor draw(Random random, Shape shape) {
    double size = Math.pow(10, random.nextDouble(-4, 9));
    return Tensor.of(
        random.doubles(shape.numel(), random.nextBoolean() ? -size : 0, size).toArray(), shape);
  }

  /** The reference has the operands' doubles, so their rounding counts as error. */
  private static Outcome judge(Operation operation, Tensor result, Tensor x, Tensor y) {
    double[] exact = operation.call.apply(x, y).plain().toDoubles();
    double[] wanted = DoubleStream.of(exact).map(operation.documented).toArray();
    double largest = DoubleStream.of(wanted).map(Math::abs).max().orElseThrow();
    double[] got;
    try {
      got = result.reveal().toDoubles();
    } catch (OverflowException e) {
      return largest < LIMIT ? Outcome.ERROR_IN_RANGE : Outcome.ERROR_OUT_OF_RANGE;
    }
    Predicate<double[]> isNear =
        values ->
            IntStream.range(0, got.length)
                .allMatch(i -> Math.abs(got[i] - values[i]) <= 0x1p-13 + 0x1p-9 * largest);
    if (isNear.test(wanted)) {
      return Arrays.equals(exact, wanted) ? Outcome.RIGHT : Outcome.OUTSIDE_DOMAIN;
    }
    return STEPS.contains(operation.name)
            && isNear.test(operation.call.apply(rounded(x), rounded(y)).plain().toDoubles())
        ? Outcome.STEP_OF_ROUNDED_OPERAND
        : Outcome.WRONG;
  }

  private static Tensor rounded(Tensor x) {
    return x.div(Reference.ULP).round().mul(Reference.ULP);
  }

  /** Each wrapped product among many passes 5 times in 8. The bounds are five deviations wide. */
  @ParameterizedTest
  @CsvSource({"2, 1", "3, 1", "2, 5", "2, 50"})
  void largeTensorsMissOnlyAFewWrappedProducts(int parties, int wrapped) {
    int trials = 25 * TRIALS;
    long missed =
        run(
            parties,
            Settings.defaults(),
            mpc -> {
              Random random = new Random(wrapped);
              Supplier<Tensor> factor =
                  () ->
                      secret(
                          mpc,
                          Tensor.cat(
                              0,
                              Tensor.ones(2048),
                              Tensor.of(random.doubles(wrapped, 1e6, 1e7).toArray())));
              long passed = 0;
              for (int trial = 0; trial < trials; trial++) {
                Tensor product = factor.get().mul(factor.get());
                passed +=
                    Assertions.catchThrowableOfType(OverflowException.class, product::reveal)
                            == null
                        ? 1
                        : 0;
              }
              return passed;
            });
    System.out.printf(
        "%d parties, %d wrapped products among many: %d of %d missed%n",
        parties, wrapped, missed, trials);
    double chance = Math.pow(5.0 / 8, wrapped);
    assertThat((double) missed)
        .isCloseTo(trials * chance, within(5 * Math.sqrt(trials * chance * (1 - chance))));
  }
}
