package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Random operands at one precision, and expectations of them that one session then checks. */
final class Trial {
  final int bits;
  final double ulp;
  final double limit;
  final Random random;
  private final int parties;
  private final List<Check> checks = new ArrayList<>();

  private record Check(
      String name,
      Function<Session, Tensor> program,
      Shape shape,
      double[] truth,
      DoubleUnaryOperator tolerance) {}

  Trial(int bits, int parties, long seed) {
    this.bits = bits;
    this.parties = parties;
    ulp = Math.scalb(1.0, -bits);
    limit = Math.scalb(1.0, 62 - 2 * bits);
    random = new Random(seed * 1009 + bits * 31L + parties);
  }

  /** Tries a property at 12, 16 and 20 fractional bits, with two parties and with three. */
  static void everywhere(long seed, Consumer<Trial> property) {
    for (int bits : new int[] {12, 16, 20}) {
      for (int parties : new int[] {2, 3}) {
        Trial trial = new Trial(bits, parties, seed);
        property.accept(trial);
        trial.verify();
      }
    }
  }

  /** One last place, and the rounding of the reference's doubles. */
  double productError(double result) {
    return ulp + 0x1p-51 * Math.abs(result);
  }

  /** The contract's bound, which halves with each bit up to 20. */
  double functionError(double result) {
    return Math.scalb(8 + 16 * Math.abs(result), -Math.min(20, bits));
  }

  /** Up to three dimensions, now and then an empty one. */
  Shape shape() {
    return Shape.of(random.ints(random.nextInt(4), 0, 20).map(i -> (i + 3) / 4).toArray());
  }

  /** A shape that broadcasts to the given one. */
  Shape partOf(Shape whole) {
    return Shape.of(
        Arrays.stream(whole.toArray())
            .skip(random.nextInt(3) == 0 ? 1 : 0)
            .map(size -> random.nextInt(3) == 0 ? 1 : size)
            .toArray());
  }

  /** Exactly encodable reals of every magnitude below the bound, with zeros and both ends. */
  Tensor reals(Shape shape, double bound) {
    double most = Math.floor(Math.nextDown(bound / ulp));
    double[] values = new double[shape.numel()];
    for (int i = 0; i < values.length; i++) {
      double units =
          switch (random.nextInt(12)) {
            case 0 -> 0;
            case 1 -> most;
            case 2 ->
                Math.scalb(1.0, random.nextInt(Math.getExponent(most) + 1)) - random.nextInt(2);
            case 3, 4, 5 -> random.nextDouble(Math.min(most, 12 / ulp));
            default -> Math.pow(most, random.nextDouble());
          };
      values[i] = (random.nextBoolean() ? ulp : -ulp) * Math.floor(units) + 0.0;
    }
    return Tensor.of(values, shape);
  }

  /** The elements as a new vector. */
  static INDArray flat(Tensor plain) {
    return Nd4j.createFromArray(plain.plain().toDoubles());
  }

  /** The reference is not asked about an empty result. Elements out of range promise nothing. */
  void expect(
      String name,
      Function<Session, Tensor> program,
      Shape shape,
      Supplier<INDArray> reference,
      DoubleUnaryOperator tolerance) {
    double[] truth =
        shape.numel() == 0
            ? new double[0]
            : reference.get().castTo(DataType.DOUBLE).dup('c').data().asDouble();
    checks.add(new Check(name, program, shape, truth, tolerance));
  }

  private double range(Check check) {
    return check.name.equals("sum") ? Double.POSITIVE_INFINITY : limit;
  }

  /** Discards the elements that promise nothing, whose overflow would keep the others back. */
  private Tensor inRange(Check check, Tensor result) {
    double[] beyond =
        Arrays.stream(check.truth).map(value -> Math.abs(value) < range(check) ? 0 : 1).toArray();
    return Arrays.stream(beyond).sum() == 0
        ? result
        : result.keep(Tensor.of(beyond, result.shape()).eq(0));
  }

  private PlainTensor reveal(Check check, Tensor result) {
    try {
      return result.reveal();
    } catch (OverflowException e) {
      throw new AssertionError(
          "%s raised an alarm at %d bits, %d parties".formatted(check.name, bits, parties), e);
    }
  }

  void verify() {
    List<PlainTensor> results =
        Programs.run(
            parties,
            Settings.defaults().withFractionalBits(bits),
            mpc -> {
              List<Tensor> planned =
                  checks.stream().map(check -> inRange(check, check.program.apply(mpc))).toList();
              return IntStream.range(0, planned.size())
                  .mapToObj(c -> reveal(checks.get(c), planned.get(c)))
                  .toList();
            });
    List<String> faults = new ArrayList<>();
    for (int c = 0; c < checks.size(); c++) {
      Check check = checks.get(c);
      assertThat(results.get(c).shape()).as(check.name).isEqualTo(check.shape);
      double[] got = results.get(c).toDoubles();
      assertThat(got).as(check.name).hasSameSizeAs(check.truth);
      double range = range(check);
      IntStream.range(0, got.length)
          .filter(i -> Math.abs(check.truth[i]) < range)
          .filter(
              i ->
                  !(Math.abs(got[i] - check.truth[i])
                      <= check.tolerance.applyAsDouble(check.truth[i])))
          .limit(2)
          .forEach(i -> faults.add(check.name + " gave " + got[i] + " for " + check.truth[i]));
    }
    assertThat(faults).as("%d bits, %d parties", bits, parties).isEmpty();
  }
}
