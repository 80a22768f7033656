package io.crypten4j.federated.split;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import java.util.List;
import java.util.stream.Collectors;

/** A gradient tells of the labels and of the others' columns, so every party must agree to it. */
final class Consent {
  private Consent() {}

  /** Throws at all parties unless all reveal gradients to the same owners. */
  static void require(Session mpc, List<Lower.Plan> plans) {
    String own =
        plans.stream()
            .filter(Lower.Plan::revealsGradient)
            .map(plan -> plan.columns().owner().name())
            .collect(Collectors.joining("\n"));
    List<List<String>> agreed =
        Purpose.of(
                "whose gradients each party agrees to reveal", () -> AllToAll.revealText(mpc, own))
            .stream()
            .map(text -> text.lines().toList())
            .toList();
    for (Party owner : mpc.parties()) {
      List<Party> refusing =
          mpc.parties().stream()
              .filter(party -> !agreed.get(party.rank()).contains(owner.name()))
              .toList();
      if (!refusing.isEmpty() && refusing.size() < agreed.size()) {
        throw new IllegalArgumentException(
            "lowerRevealingGradient would disclose the labels to "
                + owner
                + ", so all parties must give it, and "
                + refusing
                + " did not; lower discloses nothing");
      }
    }
  }
}
