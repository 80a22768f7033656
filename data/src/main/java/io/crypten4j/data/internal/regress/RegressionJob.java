package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Coverage;
import io.crypten4j.data.internal.join.Matching;
import io.crypten4j.data.internal.parties.Agreement;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PrivateMessage;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.regress.fit.Cox;
import io.crypten4j.data.internal.regress.fit.Design;
import io.crypten4j.data.internal.regress.fit.LeastSquares;
import io.crypten4j.data.internal.regress.fit.Logistic;
import io.crypten4j.data.internal.regress.fit.Maximum;
import io.crypten4j.data.internal.regress.fit.Newton;
import io.crypten4j.data.internal.regress.fit.Poisson;
import io.crypten4j.data.internal.regress.fit.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One party's run of a regression. */
public final class RegressionJob {
  private static final String INTERCEPT = "intercept";

  /** Under a hidden join, the degrees of freedom are disclosed with so many leading bits. */
  private static final int FREEDOM_BITS = 4;

  private final Session mpc;
  private final RegressionPlan plan;

  public RegressionJob(Session mpc, RegressionPlan plan) {
    this.mpc = mpc;
    this.plan = plan;
  }

  /** Empty at all but the recipient. The function runs at the party that it is given. */
  public Optional<List<FittedTerm>> revealTo(String name, Function<Party, CsvTable> source) {
    Coverage.requireTrustedParties(mpc.settings(), "a regression");
    Agreement.requireSameOptions(mpc, plan.shared(name));
    Party recipient = mpc.party(name);
    RegressionTables tables = new RegressionTables(mpc, plan, source);
    Owners owners = tables.owners();
    JointRows joint = tables.share();
    Tensor count = joint.used().sum();
    OwnUnits units = OwnUnits.of(owners, joint, plan.model() != Model.COX);
    Optional<List<OwnUnits.Estimate>> estimates = units.revealTo(recipient, fit(owners, joint));
    Optional<DoubleUnaryOperator> tail =
        tail(recipient, count.sub(owners.terms() + 1), joint.rows());
    List<String> names = names(recipient, owners);
    return estimates.map(
        all ->
            IntStream.range(0, all.size())
                .mapToObj(i -> term(names.get(i), all.get(i), tail.orElseThrow()))
                .toList());
  }

  private Maximum fit(Owners owners, JointRows joint) {
    if (plan.model() == Model.COX) {
      RiskSets sets =
          new RiskSets(
              owners.anchor(),
              joint.rows(),
              owners.blocks().supply(owners.anchor(), OwnerBlock::times));
      JointRows sorted = sets.byFallingTime(joint);
      Design design = design(owners, sorted);
      WideReals events = sorted.labels();
      Tensor used = Integers.isPositive(sorted.used());
      return Newton.maximise(
          design, new Cox(design, events, sets.tied(events), used, logDispersion(owners)));
    }
    return Newton.maximise(
        design(owners, joint),
        switch (plan.model()) {
          case LINEAR ->
              new LeastSquares(joint.labels(), joint.used().sum().sub(owners.terms() + 1));
          case LOGISTIC -> new Logistic(joint.labels());
          default -> new Poisson(joint.labels(), logDispersion(owners));
        });
  }

  private static Design design(Owners owners, JointRows joint) {
    Design design = Design.of(joint.terms(), owners.withTerms().size());
    Tensor leastRows = Integers.constant(OwnerBlock.leastRows(owners.terms() + 1));
    Refusal.require(
        Refusal.TOO_FEW_ROWS.when(joint.used().sum().lt(leastRows)),
        Refusal.EMPTY_CATEGORY.when(joint.lacksCategory(owners)),
        Refusal.COLLINEAR.when(design.isIndependent().logicalNot()));
    return design;
  }

  private static WideReals logDispersion(Owners owners) {
    Party owner = owners.labelOwner();
    return WideReals.of(
        Integers.from(
            owner,
            Shape.of(1),
            () ->
                new long[] {WideReals.word(owners.blocks().of(owner).outcome().logDispersion())}));
  }

  /**
   * The p-value of a ratio. Student's needs the degrees of freedom, which tell the rows' number.
   */
  private Optional<DoubleUnaryOperator> tail(Party recipient, Tensor freedom, int rows) {
    if (plan.model() != Model.LINEAR) {
      return Optional.of(PValues::normal);
    }
    return Purpose.of(
            "the degrees of freedom",
            () ->
                (plan.matching() == Matching.HIDDEN ? roundedDown(freedom, rows) : freedom)
                    .revealTo(recipient))
        .map(opened -> t -> PValues.student(t, (int) opened.item()));
  }

  private static Tensor roundedDown(Tensor number, int limit) {
    LongUnaryOperator step = n -> Math.max(1, Long.highestOneBit(n) >> (FREEDOM_BITS - 1));
    long[] grid = LongStream.iterate(0, n -> n <= limit, n -> n + step.applyAsLong(n)).toArray();
    Tensor steps = Tensor.ofLongs(Arrays.stream(grid).map(step).toArray());
    return number.ge(Tensor.ofLongs(grid).add(steps)).to(DType.INT).mul(steps).sum();
  }

  /** The terms' names, at the recipient. One that is not unique gets its owner's in front. */
  private List<String> names(Party recipient, Owners owners) {
    List<String> names = new ArrayList<>();
    List<String> qualified = new ArrayList<>();
    if (plan.model() != Model.COX) {
      names.add(INTERCEPT);
      qualified.add(INTERCEPT);
    }
    for (Party owner : owners.withTerms()) {
      Supplier<String[]> own = () -> owners.blocks().of(owner).names().toArray(String[]::new);
      for (String name :
          Purpose.of(
                  "the names of an owner's terms",
                  () -> PrivateMessage.revealTo(recipient, owner, String[].class, own))
              .orElse(new String[0])) {
        names.add(name);
        qualified.add(owner.name() + "." + name);
      }
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> (Collections.frequency(names, names.get(i)) > 1 ? qualified : names).get(i))
        .toList();
  }

  private static FittedTerm term(
      String name, OwnUnits.Estimate estimate, DoubleUnaryOperator tail) {
    return new FittedTerm(
        name,
        estimate.value(),
        estimate.error(),
        tail.applyAsDouble(estimate.value() / estimate.error()));
  }
}
