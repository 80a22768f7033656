package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.Whitening;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;

/**
 * Newton's method from zero. After every second step it opens a verdict: go on, converged, or a
 * {@link Refusal}.
 *
 * <p>A step that moves no row's predictor by 1 proves that a finite maximum exists. Under
 * separation some predictors never stop, although the likelihood does, until their information is
 * gone.
 */
public final class Newton {
  private static final int MAX_STEPS = 50;

  /** Least squares is solved after so many, unless its residuals are rounding errors. */
  private static final int MAX_REFINEMENTS = 6;

  /** The last step's length in standard errors. */
  private static final double LAST_STEP = 0x1p-4;

  /** The standard errors are those before the last step, and are off by half of what it moves. */
  private static final double LAST_MOVE = 0x1p-7;

  /** A row of less weight may still move, as one far out in a long tail does. */
  private static final double LEAST_ROOT_WEIGHT = 0x1p-17;

  /** The likelihood has stopped if a step gains less than this for each row. */
  private static final double FLAT_GAIN = 0x1p-10;

  private static final double LONGEST_MOVE = 3;
  private static final int HALVINGS = 18;

  /** The logarithm of the length of the design's columns. */
  private static final double LOG_LENGTH = (Design.LENGTH_BITS - 0.5) * StrictMath.log(2);

  private final Design design;
  private final Likelihood likelihood;
  private WideReals coefficients;
  private WideReals predictors;

  /** Once this is false, the steps compute noise. */
  private Tensor sound = Tensor.scalar(1).to(DType.BOOL);

  private Tensor soundAtFirst = sound;

  /** Whether the last sound step looked like separation. */
  private Tensor separated = sound.logicalNot();

  /**
   * One step's findings.
   *
   * @param logLength of the step, where the information is the identity
   * @param moves of the rows' predictors
   */
  private record Step(
      Likelihood.Derivatives derivatives, WideReals spread, WideReals logLength, WideReals moves) {
    Tensor isLast() {
      return moves
          .isWithin(LAST_MOVE)
          .logicalOr(derivatives.rootWeights().lt(LEAST_ROOT_WEIGHT))
          .all()
          .logicalAnd(logLength.sub(logUnit()).lt(StrictMath.log(LAST_STEP)).all());
    }

    WideReals logUnit() {
      return derivatives.logDispersion().shiftRight(1).add(-LOG_LENGTH);
    }
  }

  private Newton(Design design, Likelihood likelihood) {
    this.design = design;
    this.likelihood = likelihood;
    coefficients = WideReals.of(0);
    // Zeros in shares, since the functions of plain words lack the secret ones' saturation.
    predictors = design.columns().map(z -> z.narrow(1, 0, 1).mul(0));
  }

  public static Maximum maximise(Design design, Likelihood likelihood) {
    return new Newton(design, likelihood).run();
  }

  private Maximum run() {
    boolean linear = likelihood instanceof LeastSquares;
    for (int steps = 2; steps <= (linear ? MAX_REFINEMENTS : MAX_STEPS); steps += 2) {
      step();
      soundAtFirst = steps == 2 ? sound : soundAtFirst;
      Step last = step();
      Tensor stopped = sound.logicalNot();
      if (Refusal.revealUnlessRefused(
          last.isLast(),
          (likelihood instanceof Cox ? Refusal.NO_INFORMATION : Refusal.COLLINEAR)
              .when(soundAtFirst.logicalNot()),
          Refusal.SEPARATION.when(stopped.logicalAnd(separated)),
          Refusal.NO_CONVERGENCE.when(stopped))) {
        return new Maximum(design, coefficients, last.spread(), last.logUnit());
      }
    }
    throw (linear ? Refusal.TOO_EXACT : Refusal.NO_CONVERGENCE).exception();
  }

  private Step step() {
    Likelihood.Derivatives derivatives = likelihood.at(predictors);
    WideReals information = Design.information(design.weighted(derivatives.rootWeights()));
    Whitening whitening =
        Whitening.of(
            information.add(derivatives.correction()),
            likelihood.bound(information),
            likelihood.conditionBits());
    WideReals spread = whitening.basis();
    WideReals whitened = spread.t().matmul(design.score(derivatives.residuals())).times(2);
    WideReals change = spread.matmul(whitened);
    WideReals moves = design.columns().matmul(change);
    WideReals logLength = ScaledRows.logSizes(whitened.t());
    if (likelihood.needsShortSteps()) {
      WideReals share = share(moves);
      coefficients = coefficients.add(change.mul(share));
      predictors = predictors.add(moves.mul(share));
    } else {
      coefficients = coefficients.add(change);
      predictors = predictors.add(moves);
    }
    Tensor flat = logLength.lt(StrictMath.log(FLAT_GAIN * design.rows()) / 2 - LOG_LENGTH).all();
    sound = sound.logicalAnd(whitening.isRegular()).logicalAnd(derivatives.isInRange());
    separated = Tensor.where(sound, flat.logicalOr(likelihood.separates(predictors)), separated);
    return new Step(derivatives, spread, logLength, moves);
  }

  /** The share of a step that takes no predictor far above both zero and where it was. */
  private WideReals share(WideReals moves) {
    WideReals rise = moves.add(predictors.map(eta -> eta.keep(predictors.lt(0)))).map(Tensor::max);
    return WideReals.shrunk(rise.reaches(LONGEST_MOVE, 1, HALVINGS), 1);
  }
}
