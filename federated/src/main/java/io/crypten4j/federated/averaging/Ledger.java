package io.crypten4j.federated.averaging;

import static io.crypten4j.federated.averaging.Calls.describe;
import static io.crypten4j.federated.averaging.Calls.refusal;

import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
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

/**
 * An aggregator's shares, and the rules that keep them private whatever the coordinator asks: one
 * sum a round, of one set of at least the minimum. Each promise is on disk before it is given.
 * Single shares never are.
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
    save(file.read(AveragingLedger.parser()).orElse(state));
    loaded = true;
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
    // A participant may give the same update in two attempts, so they must not both have a sum.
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
              + (state.getRevealed() ? ", whose sum is revealed" : ""));
    }
    save(AveragingLedger.newBuilder().setOpening(opening).build());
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
    if (share.getWords().size() != bytes || share.getSharingId().size() != Sharing.ID_BYTES) {
      throw refusal(
          Status.INVALID_ARGUMENT,
          "a share must have " + bytes + " bytes, and an id of " + Sharing.ID_BYTES);
    }
    if (shares.putIfAbsent(participant, share) != null) {
      throw refusal(Status.ALREADY_EXISTS, participant + " has already sent its update");
    }
  }

  synchronized AveragingStanding standing() {
    requireLoaded();
    if (state.hasSealed()) {
      return AveragingStanding.newBuilder().setSet(state.getSealed()).setSealed(true).build();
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
    long[] sum = new long[plan.codec().words()];
    set.getSharingIdsMap()
        .forEach(
            (participant, id) -> {
              AveragingShare share = shares.get(participant);
              if (share == null || !share.getSharingId().equals(id)) {
                throw refusal(Status.NOT_FOUND, "a share of the set is not held here");
              }
              WordShares.add(sum, share.getWords());
            });
    save(
        state.toBuilder()
            .setSealed(set)
            .setSum(AveragingSum.newBuilder().setWords(WordShares.bytes(sum)))
            .build());
    shares.clear();
  }

  /** The others' standings are what they themselves told this aggregator. */
  synchronized AveragingSum revealSum(AveragingAttempt attempt, List<AveragingStanding> others) {
    requireCurrent(attempt);
    if (!state.hasSealed()) {
      throw refusal(Status.FAILED_PRECONDITION, describe(attempt) + " is not sealed");
    }
    if (!others.stream().allMatch(standing()::equals)) {
      throw refusal(Status.FAILED_PRECONDITION, "the aggregators have not all sealed the same set");
    }
    save(state.toBuilder().setRevealed(true).build());
    return state.getSum();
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
