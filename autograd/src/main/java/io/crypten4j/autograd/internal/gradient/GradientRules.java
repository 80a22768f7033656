package io.crypten4j.autograd.internal.gradient;

import static io.crypten4j.autograd.internal.formula.WholeFunctions.signed;
import static io.crypten4j.autograd.internal.formula.WholeFunctions.timesExp;
import static java.util.Objects.requireNonNull;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.autograd.internal.ops.Convolutions;
import io.crypten4j.autograd.internal.ops.Exponents;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.autograd.internal.ops.Spreads;
import io.crypten4j.core.spi.math.Curve;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Functions;
import io.crypten4j.core.spi.tensor.ops.Precision;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.core.spi.words.random.Permutations;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The table of gradients: for each operation and each of its operands, that operand's gradient as a
 * function of the result's, {@code g}. Rules run with recording off, and may give the broadcast
 * shape.
 */
final class GradientRules {
  static final GradientRules ALL = new GradientRules().filled();

  private static final double LEAST_PROBABILITY = 1e-12;

  private interface Rule<T> {
    Tensor apply(T op, int operand, Tensor g);
  }

  private final Map<Class<?>, Rule<TensorOp>> rules = new HashMap<>();

  private GradientRules filled() {
    arithmetic();
    functions();
    activations();
    choices();
    moves();
    reductions();
    losses();
    wholeFunctions();
    return this;
  }

  Set<Class<?>> operations() {
    return Set.copyOf(rules.keySet());
  }

  Tensor apply(TensorOp op, int operand, Tensor g) {
    Rule<TensorOp> rule = rules.get(op.getClass());
    if (rule == null) {
      throw missing(op, operand);
    }
    return rule.apply(op, operand, g);
  }

  private static IllegalStateException missing(TensorOp op, int operand) {
    return new IllegalStateException(
        "backward: " + op.name() + " has no gradient rule for operand " + operand);
  }

  @SafeVarargs
  private <T extends TensorOp> void rule(
      Class<T> type, BiFunction<T, Tensor, Tensor>... byOperand) {
    variadic(
        type,
        (op, operand, g) -> {
          if (operand >= byOperand.length) {
            throw missing(op, operand);
          }
          return byOperand[operand].apply(op, g);
        });
  }

  private <T extends TensorOp> void variadic(Class<T> type, Rule<T> rule) {
    rules.put(type, (op, operand, g) -> rule.apply(type.cast(op), operand, g));
  }

  private void arithmetic() {
    rule(TensorOp.Identity.class, (op, g) -> g);
    rule(TensorOp.Add.class, (op, g) -> g, (op, g) -> g);
    rule(TensorOp.Sub.class, (op, g) -> g, (op, g) -> g.neg());
    rule(
        TensorOp.Mul.class,
        (op, g) -> g.mul(requireNonNull(op.b())),
        (op, g) -> g.mul(requireNonNull(op.a())));
    rule(
        TensorOp.Div.class,
        (op, g) -> g.div(op.divisor()),
        (op, g) -> g.mul(requireNonNull(op.y())).div(op.divisor()).neg());
    rule(TensorOp.Square.class, (op, g) -> g.mul(op.x()).mul(2));
    rule(TensorOp.Floor.class, (op, g) -> zeros(g));
    rule(
        TensorOp.Matmul.class,
        (op, g) -> g.matmul(requireNonNull(op.b()).transpose(-1, -2)),
        (op, g) -> requireNonNull(op.a()).transpose(-1, -2).matmul(g));
    rule(
        TensorOp.Inverse.class,
        (op, g) -> op.y().transpose(-1, -2).matmul(g).matmul(op.y().transpose(-1, -2)).neg());
    rule(
        TensorOp.Convolution.class,
        (op, g) ->
            op.transposed()
                ? Convolutions.output(op.geometry(), g, requireNonNull(op.weight()))
                : Convolutions.input(op.geometry(), g, requireNonNull(op.weight())),
        (op, g) ->
            op.transposed()
                ? Convolutions.weight(op.geometry(), g, requireNonNull(op.x()))
                : Convolutions.weight(op.geometry(), requireNonNull(op.x()), g));
  }

  private void functions() {
    rule(TensorOp.Exp.class, (op, g) -> g.mul(op.y()));
    rule(TensorOp.Log.class, (op, g) -> g.div(op.x()));
    rule(TensorOp.Reciprocal.class, (op, g) -> g.mul(op.y()).mul(op.y()).neg());
    rule(TensorOp.Sqrt.class, (op, g) -> g.mul(op.x().rsqrt()).mul(0.5));
    rule(TensorOp.Rsqrt.class, (op, g) -> g.mul(op.y()).mul(op.y()).mul(op.y()).mul(-0.5));
    rule(TensorOp.Sin.class, (op, g) -> g.mul(op.x().cos()));
    rule(TensorOp.Cos.class, (op, g) -> g.mul(op.x().sin()).neg());
    rule(TensorOp.Erf.class, (op, g) -> times(g, Curve.ERF_SLOPE, op.x()));
    rule(
        TensorOp.Pow.class,
        (op, g) ->
            op.exponent() == 0
                ? zeros(g)
                : g.mul(Exponents.power(op.x(), op.exponent() - 1)).mul(op.exponent()));
  }

  private void activations() {
    rule(TensorOp.Relu.class, (op, g) -> g.keep(op.positive()));
    rule(TensorOp.LeakyRelu.class, (op, g) -> sides(op.positive(), g, g.mul(op.slope())));
    rule(TensorOp.Elu.class, (op, g) -> elu(op, g));
    rule(TensorOp.Selu.class, (op, g) -> elu(op.elu(), withDigits(g.mul(op.scale()))));
    rule(TensorOp.Hardtanh.class, (op, g) -> g.keep(op.inside()));
    rule(TensorOp.Hardsigmoid.class, (op, g) -> withDigits(g.div(6)).keep(op.inside()));
    rule(TensorOp.Hardswish.class, (op, g) -> hardswish(op, g));
    rule(TensorOp.Sigmoid.class, (op, g) -> g.mul(op.y().mul(op.y().neg().add(1))));
    rule(TensorOp.LogSigmoid.class, (op, g) -> times(g, Curve.SIGMOID, op.negated()));
    rule(TensorOp.Tanh.class, (op, g) -> g.mul(op.y().add(1).mul(op.y().neg().add(1))));
    rule(TensorOp.Gelu.class, (op, g) -> times(g, Curve.GELU_SLOPE, op.x()));
    rule(TensorOp.GeluTanh.class, (op, g) -> times(g, Curve.GELU_TANH_SLOPE, op.x()));
    rule(TensorOp.Silu.class, (op, g) -> times(g, Curve.SILU_SLOPE, op.x()));
    rule(TensorOp.Softplus.class, (op, g) -> times(g, Curve.SIGMOID, op.x()));
    rule(TensorOp.Softmax.class, (op, g) -> op.y().mul(g.sub(g.mul(op.y()).sum(op.axis(), true))));
    rule(
        TensorOp.LogSoftmax.class,
        (op, g) -> g.sub(Tensor.of(op.distribution().probabilities()).mul(g.sum(op.axis(), true))));
  }

  private void choices() {
    rule(
        TensorOp.Where.class,
        (op, g) -> g.keep(op.condition()),
        (op, g) -> g.keep(op.condition().logicalNot()));
    rule(TensorOp.Keep.class, (op, g) -> g.keep(op.condition()));
    rule(TensorOp.Sign.class, (op, g) -> zeros(g));
    rule(TensorOp.Abs.class, (op, g) -> g.keep(op.x().gt(0)).sub(g.keep(op.negative())));
    rule(
        TensorOp.Maximum.class,
        (op, g) -> halfAtTie(g, op.firstWins(), op.secondWins().get()),
        (op, g) -> halfAtTie(g, op.secondWins().get(), op.firstWins()));
    rule(
        TensorOp.Minimum.class,
        (op, g) -> halfAtTie(g, op.firstWins(), op.secondWins().get()),
        (op, g) -> halfAtTie(g, op.secondWins().get(), op.firstWins()));
    rule(TensorOp.Clamp.class, (op, g) -> g.keep(op.inside()));
    rule(TensorOp.Select.class, (op, g) -> Tensor.of(op.selection().putBack(Value.of(g))));
    rule(TensorOp.Amax.class, (op, g) -> amongTied(g, op.x().eq(op.y()), op.dims()));
    rule(TensorOp.Amin.class, (op, g) -> amongTied(g, op.x().eq(op.y()), op.dims()));
  }

  private void moves() {
    rule(TensorOp.Reshape.class, (op, g) -> Moves.reshape(g, op.before()));
    rule(TensorOp.Permute.class, (op, g) -> Moves.permute(g, Permutations.inverse(op.dims())));
    rule(TensorOp.Expand.class, (op, g) -> g);
    rule(TensorOp.Pick.class, (op, g) -> Moves.place(g, op.part(), op.whole()));
    rule(TensorOp.Place.class, (op, g) -> Moves.pick(g, op.part()));
    rule(TensorOp.Take.class, (op, g) -> Moves.spread(g, op.dim(), op.index(), op.size()));
    rule(TensorOp.Spread.class, (op, g) -> Moves.take(g, op.dim(), op.index()));
    variadic(
        TensorOp.Cat.class,
        (op, part, g) ->
            g.narrow(op.dim(), op.bounds()[part], op.bounds()[part + 1] - op.bounds()[part]));
    rule(TensorOp.Shuffle.class, (op, g) -> op.undo().apply(g));
  }

  private void reductions() {
    rule(TensorOp.Sum.class, (op, g) -> g.expand(op.before()));
    rule(TensorOp.Mean.class, (op, g) -> g.div(op.count()).expand(op.before()));
    rule(TensorOp.Cumsum.class, (op, g) -> g.sum(op.dim(), true).sub(g.cumsum(op.dim())).add(g));
    rule(TensorOp.LogSumExp.class, (op, g) -> g.mul(Tensor.of(op.distribution().probabilities())));
    rule(
        TensorOp.Var.class,
        (op, g) -> g.mul(op.x().sub(op.x().mean(op.dims(), true))).mul(2 / op.divisor()));
    rule(TensorOp.MeanSquare.class, (op, g) -> g.mul(2 / op.divisor()).mul(op.x()));
    rule(
        TensorOp.RootMeanSquare.class,
        (op, g) -> g.mul(Spreads.standardise(op.x(), op.dims(), op.centred(), 0)).div(op.root()));
    rule(TensorOp.Standardize.class, (op, g) -> standardize(op, g));
    rule(TensorOp.Norm.class, (op, g) -> norm(op, g));
  }

  private void losses() {
    rule(
        TensorOp.CrossEntropy.class,
        (op, g) -> crossEntropy(op, g),
        (op, g) -> op.logs().mul(g.unsqueeze(op.dim())).neg());
    rule(
        TensorOp.BinaryCrossEntropy.class,
        (op, g) -> binaryCrossEntropy(op, g),
        (op, g) -> g.mul(op.logOdds()).neg());
    rule(
        TensorOp.BinaryCrossEntropyWithLogits.class,
        (op, g) -> g.mul(op.x().sigmoid().sub(op.target())),
        (op, g) -> g.mul(op.x()).neg());
    rule(TensorOp.LogProbability.class, (op, g) -> g.div(awayFromZero(op.p())));
    rule(TensorOp.Huber.class, (op, g) -> g.mul(op.slope()));
    rule(TensorOp.SmoothL1.class, (op, g) -> g.mul(op.slope()));
  }

  private void wholeFunctions() {
    rule(
        TensorOp.TimesExp.class,
        (op, g) -> Tensor.of(Functions.timesExp(Value.of(g), op.logarithm(), op.mayDivideByZero())),
        (op, g) -> g.mul(requireNonNull(op.y())));
    rule(
        TensorOp.TimesGain.class,
        (op, g) -> timesExp(signed(g, op.gain()), op.logarithm(), op.mayDivideByZero()),
        (op, g) -> timesExp(g.mul(op.x()), op.inverse(), op.mayDivideByZero()),
        (op, g) -> g.mul(op.y()));
    rule(
        TensorOp.LogAddExp.class,
        (op, g) -> timesExp(g, op.a().sub(op.y()), false),
        (op, g) -> timesExp(g, op.b().sub(op.y()), false));
    rule(TensorOp.LogSum.class, (op, g) -> timesExp(g, op.terms().sub(op.y()), false));
    rule(TensorOp.LogSumOfSquares.class, (op, g) -> logSumOfSquares(op, g));
    rule(
        TensorOp.ScaledDot.class,
        (op, g) -> scaledDot(op, op.b(), g),
        (op, g) -> scaledDot(op, op.a(), g),
        (op, g) -> g.mul(op.y()));
  }

  /** Gradients shrink from layer to layer, so they keep a second limb all the way. */
  static Tensor withDigits(Tensor gradient) {
    return Tensor.of(Precision.ofGradient(Value.of(gradient)));
  }

  private static Tensor zeros(Tensor g) {
    return Tensor.full(g.shape(), 0);
  }

  /** For a derivative that is a curve of its own, and so as accurate as the function. */
  private static Tensor times(Tensor g, Curve slope, Value x) {
    return g.mul(Tensor.of(Functions.curve(x, slope)));
  }

  private static Tensor sides(Tensor positive, Tensor above, Tensor below) {
    return withDigits(above.keep(positive))
        .add(withDigits(withDigits(below).keep(positive.logicalNot())));
  }

  private static Tensor elu(TensorOp.Elu op, Tensor g) {
    return sides(op.positive(), g, withDigits(g.mul(op.alpha())).mul(op.exp()));
  }

  /**
   * Both factors of the forward product are open already, so two products beat one by their sum.
   */
  private static Tensor hardswish(TensorOp.Hardswish op, Tensor g) {
    Tensor sixth = withDigits(g.div(6));
    Tensor between = withDigits(sixth.mul(op.shifted())).add(withDigits(sixth.mul(op.middle())));
    return withDigits(g.keep(op.above())).add(withDigits(between.keep(op.inside())));
  }

  private static Tensor halfAtTie(Tensor g, Tensor wins, Tensor loses) {
    return g.add(g.keep(wins)).sub(g.keep(loses)).mul(0.5);
  }

  private static Tensor amongTied(Tensor g, Tensor tied, int[] dims) {
    return g.div(tied.sum(dims, true)).keep(tied);
  }

  private static Tensor standardize(TensorOp.Standardize op, Tensor g) {
    Tensor across = g.sub(op.y().mul(g.mul(op.y()).mean(op.dims(), true)));
    return Tensor.of(
        op.divide().apply(Value.of(op.centred() ? across.sub(g.mean(op.dims(), true)) : across)));
  }

  private static Tensor norm(TensorOp.Norm op, Tensor g) {
    // One in place of a zero, whose negative power would spoil its sign of zero.
    Tensor base = Spreads.divideOrZero(op.scaled(), op.root()).add(op.x().eq(0));
    return g.mul(base.pow(op.p() - 1).mul(op.x().sign()));
  }

  private static Tensor crossEntropy(TensorOp.CrossEntropy op, Tensor g) {
    Tensor probabilities = Tensor.of(op.distribution().probabilities());
    return (op.soft() ? probabilities.mul(op.target().sum(op.dim(), true)) : probabilities)
        .sub(op.target())
        .mul(g.unsqueeze(op.dim()));
  }

  private static Tensor binaryCrossEntropy(TensorOp.BinaryCrossEntropy op, Tensor g) {
    Tensor y = op.target();
    return g.mul(y.neg().add(1).div(awayFromZero(op.q())).sub(y.div(awayFromZero(op.p()))));
  }

  /** A secret zero becomes one last place, so that its gradient still points the right way. */
  private static Tensor awayFromZero(Tensor p) {
    if (!p.isSecret()) {
      return p.clampMin(LEAST_PROBABILITY);
    }
    Tensor precise = Tensor.of(Precision.full(Value.of(p)));
    return precise.maskedFill(precise.le(0), Math.scalb(1.0, -p.shared().fractionalBits()));
  }

  /** {@code 2 x / sum}, by way of values near 1. */
  private static Tensor logSumOfSquares(TensorOp.LogSumOfSquares op, Tensor g) {
    double gain = 2 / Math.sqrt(Shapes.count(op.x().shape(), op.dims()));
    return timesExp(
        g.mul(gain).mul(Spreads.standardise(op.x(), op.dims(), op.centred(), 0)),
        op.y().mul(-0.5),
        true);
  }

  private static Tensor scaledDot(
      TensorOp.ScaledDot op, TensorOp.ScaledDot.Scaled other, Tensor g) {
    return timesExp(
        g.mul(other.vector().div(other.length())),
        other.logScale().add(op.logarithm()).add(StrictMath.log(other.length())),
        op.mayDivideByZero());
  }
}
