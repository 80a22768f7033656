package io.crypten4j.data.internal.regress.fit;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;

/**
 * Cox's partial likelihood with Breslow's ties, for rows in the order of falling time. Each risk
 * set is then a running sum.
 */
public final class Cox implements Likelihood {
  /** The risks are scaled to this sum, which leaves digits both for them and for their inverses. */
  private static final double TOTAL_RISK = 0x1p14;

  private static final int MAX_JUMP_BITS = 17;
  private static final double MAX_HAZARD = 0x1p20;

  private final WideReals events;
  private final WideReals tiedEvents;
  private final Tensor hasEvents;
  private final WideReals rootEvents;
  private final Tensor used;
  private final WideReals logDispersion;
  private final WideReals unitColumns;
  private final WideReals centring;

  /**
   * Events are weights, of which one is the dispersion.
   *
   * @param tiedEvents the sum of each time's events, on its last row
   * @param used which rows count
   */
  public Cox(
      Design design, WideReals events, WideReals tiedEvents, Tensor used, WideReals logDispersion) {
    this.events = events;
    this.tiedEvents = tiedEvents;
    this.used = used;
    this.logDispersion = logDispersion;
    hasEvents = tiedEvents.lt(0.5).logicalNot();
    rootEvents = tiedEvents.mul(tiedEvents.rsqrt());
    unitColumns = design.columns().shiftRight(Design.LENGTH_BITS);
    // The likelihood ignores the intercept. A penalty on the predictors' sum fixes it, and changes
    // neither the other terms nor their covariance.
    WideReals sums =
        unitColumns.map(z -> z.sum(0, true)).mul(WideReals.of(1 / Math.sqrt(design.rows())));
    centring = sums.t().matmul(sums);
  }

  @Override
  public Derivatives at(WideReals predictors) {
    WideReals relative = predictors.sub(predictors.map(Tensor::max));
    WideReals logTotal = exp(relative).map(Tensor::sum).log();
    WideReals risks = exp(relative.sub(logTotal).add(StrictMath.log(TOTAL_RISK)));
    WideReals atRisk = risks.map(e -> e.cumsum(0).where(hasEvents, WideReals.of(1).words()));
    WideReals inverseRoots = atRisk.rsqrt();
    WideReals rootJumps = rootEvents.mul(inverseRoots);
    WideReals hazards = rootJumps.mul(rootJumps).map(jumps -> jumps.flip(0).cumsum(0).flip(0));
    WideReals weights = risks.mul(hazards);
    // Each risk set's mean row, times the root of its events.
    WideReals means =
        rootJumps.mul(inverseRoots).mul(risks.mul(unitColumns).map(rows -> rows.cumsum(0)));
    Tensor weightedMeans =
        WideReals.truncate(
            means.words(), WideReals.BITS - Design.LENGTH_BITS - Design.WEIGHTED_BITS);
    return new Derivatives(
        events.sub(weights),
        weights.mul(weights.rsqrt()),
        centring.sub(Design.information(weightedMeans)),
        logDispersion,
        tiedEvents
            .shiftRight(MAX_JUMP_BITS)
            .sub(atRisk)
            .lt(0)
            .logicalAnd(hazards.lt(MAX_HAZARD))
            .logicalAnd(weights.isWithin(Design.MAX_WEIGHT))
            .all());
  }

  private WideReals exp(WideReals x) {
    WideReals roots = x.expOfHalf().map(root -> root.keep(used));
    return roots.mul(roots);
  }

  /** The information is a difference, which loses digits. */
  @Override
  public int conditionBits() {
    return 18;
  }

  @Override
  public boolean needsShortSteps() {
    return true;
  }
}
