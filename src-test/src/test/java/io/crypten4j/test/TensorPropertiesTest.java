package io.crypten4j.test;

import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/** Random shapes and values over each precision's whole range, against ND4J. */
@PropertyDefaults(tries = 8, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
@Tag("long")
class TensorPropertiesTest {
  @Property(seed = "1")
  void arithmeticAndComparisonsBroadcast(@ForAll long seed) {
    Trial.everywhere(
        seed,
        t -> {
          Shape shape = t.shape();
          Tensor whole = t.reals(shape, t.limit);
          Tensor part = t.reals(t.partOf(shape), t.limit);
          Pair p =
              t.random.nextBoolean()
                  ? new Pair(t, whole, part, shape)
                  : new Pair(t, part, whole, shape);
          p.expect("add", Tensor::add, INDArray::add, Reference.EXACT);
          p.expect("sub", Tensor::sub, INDArray::sub, Reference.EXACT);
          p.expect("mul", Tensor::mul, INDArray::mul, t::productError);
          p.expect("lt", Tensor::lt, INDArray::lt, Reference.EXACT);
          p.expect("ge", Tensor::ge, (a, b) -> Transforms.not(a.lt(b)), Reference.EXACT);
          p.expect(
              "eq",
              Tensor::eq,
              (a, b) ->
                  Transforms.not(a.lt(b)).castTo(a.dataType()).sub(a.gt(b).castTo(a.dataType())),
              Reference.EXACT);
          p.expect("maximum", Tensor::maximum, Transforms::max, Reference.EXACT);
          new Pair(t, p.a, p.b.add(p.b.eq(0)), shape)
              .expect("div", Tensor::div, INDArray::div, t::functionError);
        });
  }

  /** Two operands, tried as both secret and with either one public. */
  private record Pair(Trial trial, Tensor a, Tensor b, Shape shape) {
    void expect(
        String name,
        BinaryOperator<Tensor> operation,
        BinaryOperator<INDArray> reference,
        DoubleUnaryOperator tolerance) {
      expect(
          name,
          operation,
          () -> reference.apply(Trial.flat(a.expand(shape)), Trial.flat(b.expand(shape))),
          tolerance);
    }

    void expect(
        String name,
        BinaryOperator<Tensor> operation,
        Supplier<INDArray> truth,
        DoubleUnaryOperator tolerance) {
      trial.expect(
          name, mpc -> operation.apply(secret(mpc, a), secret(mpc, b)), shape, truth, tolerance);
      trial.expect(
          name + " by public", mpc -> operation.apply(secret(mpc, a), b), shape, truth, tolerance);
      trial.expect(
          "public " + name, mpc -> operation.apply(a, secret(mpc, b)), shape, truth, tolerance);
    }
  }

  @Property(seed = "2")
  void matmulIsRoundedOnce(@ForAll long seed) {
    Trial.everywhere(
        seed,
        t -> {
          int batch = t.random.nextInt(1, 4);
          int rows = t.random.nextInt(6);
          int inner = t.random.nextInt(1, 9);
          int columns = t.random.nextInt(1, 6);
          double bound = Math.pow(t.limit, t.random.nextDouble());
          Tensor a = t.reals(Shape.of(batch, rows, inner), bound);
          Tensor b =
              t.reals(
                  t.random.nextBoolean() ? Shape.of(inner, columns) : Shape.of(1, inner, columns),
                  t.limit / bound);
          new Pair(t, a, b, Shape.of(batch, rows, columns))
              .expect(
                  "matmul",
                  Tensor::matmul,
                  () ->
                      Trial.flat(a).reshape(-1, inner).mmul(Trial.flat(b).reshape(inner, columns)),
                  result -> t.productError(inner * t.limit));
        });
  }

  @Property(seed = "3", tries = 4)
  void functionsHoldOverTheWholeRange(@ForAll long seed) {
    Trial.everywhere(
        seed, t -> functions(t, t.random.nextInt(3) == 0 ? t.shape() : Shape.of(10, 13)));
  }

  @Example
  void functionsWorkAtTheExtremePrecisions() {
    for (int bits : new int[] {8, 24}) {
      Trial trial = new Trial(bits, 2, 0);
      functions(trial, Shape.of(200));
      trial.verify();
    }
  }

  private record Single(Trial trial, Tensor x) {
    void expect(
        String name,
        UnaryOperator<Tensor> operation,
        UnaryOperator<INDArray> reference,
        DoubleUnaryOperator tolerance) {
      trial.expect(
          name,
          mpc -> operation.apply(secret(mpc, x)),
          x.shape(),
          () -> reference.apply(Trial.flat(x)),
          tolerance);
    }

    void function(String name, UnaryOperator<Tensor> operation, UnaryOperator<INDArray> reference) {
      expect(name, operation, reference, trial::functionError);
    }
  }

  private static void functions(Trial t, Shape shape) {
    Single s = new Single(t, t.reals(shape, t.limit));
    s.expect("abs", Tensor::abs, Transforms::abs, Reference.EXACT);
    s.expect("sign", Tensor::sign, Transforms::sign, Reference.EXACT);
    s.expect("relu", Tensor::relu, x -> Transforms.max(x, 0), Reference.EXACT);
    s.expect("floor", Tensor::floor, Transforms::floor, Reference.EXACT);
    s.expect("ceil", Tensor::ceil, x -> Transforms.floor(x.neg()).neg(), Reference.EXACT);
    s.expect("relu6", Tensor::relu6, TensorPropertiesTest::relu6, Reference.EXACT);
    s.expect("square", Tensor::square, x -> x.mul(x), t::productError);
    s.function("exp", Tensor::exp, Transforms::exp);
    // Few random arguments have an exponential near the end of the range.
    Tensor nearTheEnd = t.reals(shape, 8).add(Math.floor(Math.log(t.limit)));
    new Single(t, nearTheEnd).function("large exp", Tensor::exp, Transforms::exp);
    s.function("log", Tensor::log, x -> Transforms.log(x));
    s.function("reciprocal", Tensor::reciprocal, x -> x.rdiv(1));
    s.function("sqrt", Tensor::sqrt, Transforms::sqrt);
    s.function("rsqrt", Tensor::rsqrt, x -> Transforms.sqrt(x).rdiv(1));
    s.function("sin", Tensor::sin, Transforms::sin);
    s.function("cos", Tensor::cos, Transforms::cos);
    s.function("erf", Tensor::erf, x -> Nd4j.math().erf(x));
    s.function("tanh", Tensor::tanh, x -> sigmoid(x.mul(2)).mul(2).sub(1));
    s.function("sigmoid", Tensor::sigmoid, TensorPropertiesTest::sigmoid);
    s.function("silu", Tensor::silu, x -> x.mul(sigmoid(x)));
    s.function(
        "gelu", Tensor::gelu, x -> x.mul(Nd4j.math().erf(x.div(Math.sqrt(2))).add(1)).div(2));
    s.function(
        "geluTanh",
        Tensor::geluTanh,
        x -> x.mul(sigmoid(x.mul(x).mul(0.044715).add(1).mul(x).mul(Math.sqrt(8 / Math.PI)))));
    s.function("softplus", Tensor::softplus, TensorPropertiesTest::softplus);
    s.function("logSigmoid", Tensor::logSigmoid, x -> softplus(x.neg()).neg());
    s.function(
        "elu",
        Tensor::elu,
        x -> Transforms.max(x, 0).add(Transforms.exp(Transforms.min(x, 0))).sub(1));
    s.function("leakyRelu", Tensor::leakyRelu, x -> Transforms.max(x, x.mul(0.01)));
    s.function("hardsigmoid", Tensor::hardsigmoid, x -> relu6(x.add(3)).div(6));
    s.function("hardswish", Tensor::hardswish, x -> x.mul(relu6(x.add(3))).div(6));
    for (double power : new double[] {3, 7, 16, -2, -5, 21, 1.5, 0.3, -0.7}) {
      s.function("pow " + power, x -> x.pow(power), x -> Transforms.pow(x, power));
    }
  }

  private static INDArray relu6(INDArray x) {
    return Transforms.min(Transforms.max(x, 0), 6);
  }

  private static INDArray sigmoid(INDArray x) {
    return Transforms.exp(x.neg()).add(1).rdiv(1);
  }

  private static INDArray softplus(INDArray x) {
    return Transforms.max(x, 0).add(Transforms.log(Transforms.exp(Transforms.abs(x).neg()).add(1)));
  }

  /** A tensor whose lines along one dimension are the rows of the reference's matrix. */
  private record Lines(Trial trial, Tensor x, int dim) {
    void expect(
        String name,
        boolean reduces,
        UnaryOperator<Tensor> operation,
        UnaryOperator<INDArray> reference,
        DoubleUnaryOperator tolerance) {
      Tensor lines = x.movedim(dim, -1);
      trial.expect(
          name,
          mpc -> operation.apply(secret(mpc, x)).movedim(dim, -1),
          reduces ? lines.shape().with(-1, 1) : lines.shape(),
          () -> reference.apply(Trial.flat(lines).reshape(-1, x.size(dim))),
          tolerance);
    }
  }

  @Property(seed = "4")
  void reductionsAndOrdersHoldAlongAnyDimension(@ForAll long seed) {
    Trial.everywhere(
        seed,
        t -> {
          Shape rest = t.shape();
          rest = rest.rank() == 0 ? Shape.of(1) : rest;
          int dim = t.random.nextInt(-rest.rank(), rest.rank());
          Shape shape = rest.with(dim, t.random.nextInt(2, 8));
          int[] dims = {dim};
          Lines any = new Lines(t, t.reals(shape, t.limit), dim);
          any.expect("sum", true, x -> x.sum(dim, true), x -> x.sum(1), Reference.EXACT);
          any.expect("mean", true, x -> x.mean(dim, true), x -> x.mean(1), t::productError);
          any.expect("max", true, x -> x.max(dim, true).values(), x -> x.max(1), Reference.EXACT);
          any.expect("min", true, x -> x.min(dim, true).values(), x -> x.min(1), Reference.EXACT);
          any.expect("argmax", true, x -> x.argmax(dim, true), x -> x.argMax(1), Reference.EXACT);
          any.expect(
              "sort",
              false,
              x -> x.sort(dim).values(),
              x -> Nd4j.sort(x, 1, true),
              Reference.EXACT);
          any.expect(
              "softmax",
              false,
              x -> x.softmax(dim),
              x -> Transforms.exp(logSoftmax(x)),
              t::functionError);
          any.expect(
              "logSoftmax",
              false,
              x -> x.logSoftmax(dim),
              TensorPropertiesTest::logSoftmax,
              t::functionError);
          for (double bound : new double[] {Math.sqrt(t.limit) / 2, 0.1}) {
            Lines squarable = new Lines(t, t.reals(shape, bound), dim);
            squarable.expect(
                "var", true, x -> x.var(dims, 1, true), x -> x.var(true, 1), t::functionError);
            squarable.expect(
                "std", true, x -> x.std(dims, 0, true), x -> x.std(false, 1), t::functionError);
            squarable.expect(
                "norm", true, x -> x.norm(2, dims, true), x -> x.norm2(1), t::functionError);
          }
        });
  }

  private static INDArray logSoftmax(INDArray rows) {
    INDArray shifted = rows.sub(rows.max(true, 1));
    return shifted.sub(Transforms.log(Transforms.exp(shifted).sum(true, 1)));
  }

  @Property(seed = "5", tries = 4)
  void integersAreExactBeyondDoubles(@ForAll long seed) {
    Trial.everywhere(
        seed,
        t -> {
          long[] a = t.random.longs(20, -(1L << 30), 1L << 30).toArray();
          long[] b = t.random.longs(20, -(1L << 30), 1L << 30).toArray();
          long[] products = Nd4j.createFromArray(a).mul(Nd4j.createFromArray(b)).data().asLong();
          // A double cannot hold the products, so the session counts how many are equal or above.
          Tensor truth = Tensor.ofLongs(products);
          Function<Session, Tensor> product = mpc -> secretLongs(mpc, a).mul(secretLongs(mpc, b));
          t.expect(
              "equal",
              product.andThen(p -> p.eq(truth).sum()),
              Shape.of(),
              () -> Nd4j.scalar(20.0),
              Reference.EXACT);
          t.expect(
              "above",
              product.andThen(p -> p.add(1).gt(truth).sum()),
              Shape.of(),
              () -> Nd4j.scalar(20.0),
              Reference.EXACT);
          t.expect(
              "max",
              product.andThen(p -> p.max().sub(Arrays.stream(products).max().orElseThrow())),
              Shape.of(),
              () -> Nd4j.scalar(0.0),
              Reference.EXACT);
        });
  }
}
