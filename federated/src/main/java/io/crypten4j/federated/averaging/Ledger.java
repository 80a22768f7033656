package io.crypten4j.federated.averaging;

import static io.crypten4j.federated.averaging.Calls.describe;
import static io.crypten4j.federated.averaging.Calls.refusal;

import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingCohorts;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingOpening;
import io.crypten4j.federated.internal.wire.AveragingSet;
import io.crypten4j.federated.internal.wire.AveragingShare;
import io.crypten4j.federated.internal.wire.AveragingStanding;
import io.crypten4j.federated.internal.wire.AveragingSum;
import io.grpc.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An aggregator's shares, and the rules that keep them private whatever the coordinator asks: one
 * mean a round, of one set of at least the minimum, with the metrics of whole {@link Cohorts}. Each
 * promise is on disk before it is given. Single shares never are.
 */
final class Ledger {
  private final Plan plan;
  private final StateFile file;
  private final Map<String, AveragingShare> shares = new HashMap<>();
  private AveragingLedger state = AveragingLedger.getDefaultInstance();
  private boolean loaded;

  Ledger(Plan plan, StateFile file) {
    this.plan = plan;
    this.file = file;
  }

  /** Until this, every call is refused. It writes too, so a read-only folder fails at the start. */
  synchronized void load() {
    AveragingLedger saved = file.read(AveragingLedger.parser()).orElse(state);
    if (saved.hasSealed() && !isWholeSum(saved)) {
      throw file.damaged();
    }
    save(saved.hasCohorts() ? saved : withCohorts(saved));
    loaded = true;
  }

  private boolean isWholeSum(AveragingLedger sealed) {
    int words = sealed.hasCohorts() ? plan.codec().words() : plan.codec().narrowWords();
    return sealed.getSealed().getSharingIdsCount() >= plan.minimum()
        && sealed.getSum().getWords().size() == words * Long.BYTES;
  }

  /** For a new ledger, or one of version 1, which recorded its last set alone. */
  private AveragingLedger withCohorts(AveragingLedger old) {
    AveragingLedger.Builder next = old.toBuilder();
    boolean unknown = old.getOpening().getAttempt().getRound() > 1;
    next.setCohorts(AveragingCohorts.newBuilder().setUnknown(unknown));
    if (old.hasSealed()) {
      long[] sum = plan.codec().widen(WordShares.words(old.getSum().getWords()));
      next.setSum(AveragingSum.newBuilder().setWords(WordShares.bytes(sum)));
      next.addAllMeasured(measurable(next.getCohorts(), old.getSealed()));
    }
    return old.getRevealed() ? revealed(next.build()) : next.build();
  }

  /** From now on every call is refused, so that the file is left to a successor. */
  synchronized void release() {
    loaded = false;
  }

  synchronized void open(AveragingOpening opening) {
    requireLoaded();
    AveragingAttempt next = opening.getAttempt();
    if (next.getRound() < 1 || next.getRound() > plan.rounds() || next.getNumber() < 1) {
      throw refusal(Status.INVALID_ARGUMENT, "the plan has no " + describe(next));
    }
    if (opening.equals(state.getOpening()) && !state.hasSealed()) {
      return;
    }
    AveragingAttempt now = state.getOpening().getAttempt();
    // A participant may give the same update in two attempts, so they must not both have a mean.
    boolean retry =
        next.getRound() == now.getRound()
            && next.getNumber() > now.getNumber()
            && !state.getRevealed();
    if (next.getRound() <= now.getRound() && !retry) {
      throw refusal(
          Status.FAILED_PRECONDITION,
          describe(next)
              + " cannot follow "
              + describe(now)
              + (state.getRevealed() ? ", whose mean is revealed" : ""));
    }
    save(AveragingLedger.newBuilder().setOpening(opening).setCohorts(state.getCohorts()).build());
    shares.clear();
  }

  synchronized void submit(String participant, AveragingShare share) {
    requireCurrent(share.getAttempt());
    if (state.hasSealed()) {
      throw refusal(Status.FAILED_PRECONDITION, describe(share.getAttempt()) + " is closed");
    }
    if (!state.getOpening().getSelectedList().contains(participant)) {
      throw refusal(Status.PERMISSION_DENIED, participant + " is not selected");
    }
    int bytes = plan.codec().words() * Long.BYTES;
    if (!Sharing.fits(share, bytes)) {
      throw refusal(
          Status.INVALID_ARGUMENT,
          "a share must have " + bytes + " bytes or a seed, and an id of " + Sharing.ID_BYTES);
    }
    if (shares.putIfAbsent(participant, share) != null) {
      throw refusal(Status.ALREADY_EXISTS, participant + " has already sent its update");
    }
  }

  synchronized AveragingStanding standing() {
    requireLoaded();
    if (state.hasSealed()) {
      return AveragingStanding.newBuilder()
          .setSet(state.getSealed())
          .setSealed(true)
          .addAllMeasured(state.getMeasuredList())
          .build();
    }
    AveragingSet.Builder held =
        AveragingSet.newBuilder().setAttempt(state.getOpening().getAttempt());
    shares.forEach((participant, share) -> held.putSharingIds(participant, share.getSharingId()));
    return AveragingStanding.newBuilder().setSet(held).build();
  }

  synchronized void seal(AveragingSet set) {
    requireCurrent(set.getAttempt());
    if (state.hasSealed()) {
      if (!state.getSealed().equals(set)) {
        throw refusal(Status.FAILED_PRECONDITION, "another set is sealed for this attempt");
      }
      return;
    }
    if (set.getSharingIdsCount() < plan.minimum()) {
      throw refusal(
          Status.FAILED_PRECONDITION, "a sum needs at least " + plan.minimum() + " participants");
    }
    List<String> measured = measurable(state.getCohorts(), set);
    Set<String> withMetrics = Set.copyOf(measured);
    long[] sum = new long[plan.codec().words()];
    set.getSharingIdsMap()
        .forEach(
            (participant, id) -> {
              AveragingShare share = shares.get(participant);
              if (share == null || !share.getSharingId().equals(id)) {
                throw refusal(Status.NOT_FOUND, "a share of the set is not held here");
              }
              int words =
                  withMetrics.contains(participant) ? sum.length : plan.codec().weightWords();
              Sharing.add(sum, share, words);
            });
    save(
        state.toBuilder()
            .setSealed(set)
            .addAllMeasured(measured)
            .setSum(AveragingSum.newBuilder().setWords(WordShares.bytes(sum)))
            .build());
    shares.clear();
  }

  /**
   * This aggregator's shares of the sums whose means may be revealed. The others' standings are
   * what they themselves told it.
   */
  synchronized List<SampleWeightedSum> agreeToReveal(
      AveragingAttempt attempt, List<AveragingStanding> others) {
    requireCurrent(attempt);
    if (!state.hasSealed()) {
      throw refusal(Status.FAILED_PRECONDITION, describe(attempt) + " is not sealed");
    }
    if (!allSealed(others, state.getSealed())) {
      throw refusal(Status.FAILED_PRECONDITION, "the aggregators have not all sealed the same set");
    }
    save(revealed(state));
    return plan.codec()
        .sums(
            state.getSum().getWords(),
            state.getSealed().getSharingIdsCount(),
            measuredByAll(state.getMeasuredList(), others).size());
  }

  static boolean allSealed(List<AveragingStanding> standings, AveragingSet set) {
    return standings.stream().allMatch(each -> each.getSealed() && each.getSet().equals(set));
  }

  /**
   * Nobody, unless all aggregators chose alike. Their records of earlier rounds can differ, as when
   * version 1 stopped while it opened a round. That must cost the metrics, and not the job.
   */
  static List<String> measuredByAll(List<String> measured, List<AveragingStanding> standings) {
    return standings.stream().allMatch(each -> each.getMeasuredList().equals(measured))
        ? measured
        : List.of();
  }

  private List<String> measurable(AveragingCohorts cohorts, AveragingSet set) {
    return plan.codec().hasMetrics()
        ? new Cohorts(cohorts, plan.minimum()).measurable(set.getSharingIdsMap().keySet())
        : List.of();
  }

  private AveragingLedger revealed(AveragingLedger sealed) {
    Cohorts cohorts = new Cohorts(sealed.getCohorts(), plan.minimum());
    return sealed.toBuilder()
        .setRevealed(true)
        .setCohorts(cohorts.after(sealed.getMeasuredList()))
        .build();
  }

  private void requireCurrent(AveragingAttempt attempt) {
    requireLoaded();
    if (!state.hasOpening() || !attempt.equals(state.getOpening().getAttempt())) {
      throw refusal(Status.FAILED_PRECONDITION, describe(attempt) + " is not open");
    }
  }

  private void requireLoaded() {
    if (!loaded) {
      throw refusal(Status.UNAVAILABLE, "this aggregator is starting or stopping");
    }
  }

  private void save(AveragingLedger next) {
    file.write(next);
    state = next;
  }
}
