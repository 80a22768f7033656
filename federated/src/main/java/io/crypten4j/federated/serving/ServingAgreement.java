package io.crypten4j.federated.serving;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.federated.internal.wire.ServingOffer;
import io.crypten4j.federated.internal.wire.ServingOpening;
import io.crypten4j.federated.internal.wire.ServingTerms;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What the servers settle at the start of a session. All reach the same, or all refuse.
 *
 * @param resumed whether some server has served in an earlier session
 */
record ServingAgreement(
    Party owner, ServingOffer offer, long spentBytes, long stockBytes, boolean resumed) {
  /** The servers do not fit together. */
  static final class Refusal extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** Whether some server has served before, and so goes on waiting. */
    final boolean serviceLives;

    private Refusal(String message, boolean serviceLives) {
      super(message);
      this.serviceLives = serviceLives;
    }
  }

  static ServingAgreement reach(Session mpc, ServingOpening own) {
    List<byte[]> sent =
        Purpose.of(
            "who has the model, and the terms of the service",
            () -> AllToAll.revealBytes(mpc, own.toByteArray()));
    List<ServingOpening> openings =
        mpc.parties().stream()
            .map(
                party ->
                    ServingMessages.parse(
                        ServingOpening.parser(), sent.get(party.rank()), party.name()))
            .toList();
    List<Party> owners =
        mpc.parties().stream().filter(party -> openings.get(party.rank()).hasOffer()).toList();
    List<ServingOffer> served =
        openings.stream().filter(ServingOpening::hasServed).map(ServingOpening::getServed).toList();
    if (owners.size() != 1) {
      throw refuse(
          mpc,
          "exactly one server must have the model, but "
              + (owners.isEmpty() ? "none does" : owners + " do"),
          served);
    }
    Party owner = owners.get(0);
    ServingOffer offer = openings.get(owner.rank()).getOffer();
    for (ServingOffer earlier : served) {
      if (!earlier.equals(offer)) {
        throw refuse(
            mpc,
            "%s has returned with %s than the service has; start it as before, or stop the other servers first"
                .formatted(owner, difference(earlier, offer, owner)),
            served);
      }
    }
    return new ServingAgreement(
        owner,
        offer,
        openings.stream().mapToLong(ServingOpening::getSpentBytes).max().orElseThrow(),
        openings.stream().mapToLong(ServingOpening::getStockBytes).min().orElseThrow(),
        !served.isEmpty());
  }

  Terms terms() {
    return Terms.parse(offer.getTerms().toByteArray(), owner.name());
  }

  private static String difference(ServingOffer earlier, ServingOffer offer, Party owner) {
    if (!earlier.getModelTag().equals(offer.getModelTag())) {
      return "another model";
    }
    ServingTerms before = Terms.parse(earlier.getTerms().toByteArray(), owner.name()).message();
    ServingTerms now = Terms.parse(offer.getTerms().toByteArray(), owner.name()).message();
    return "other terms "
        + ServingTerms.getDescriptor().getFields().stream()
            .filter(field -> !before.getField(field).equals(now.getField(field)))
            .map(field -> field.getName())
            .collect(Collectors.joining(", ", "(", ")"));
  }

  private static Refusal refuse(Session mpc, String reason, List<ServingOffer> served) {
    Refusal refusal = new Refusal(reason, !served.isEmpty());
    try {
      // Nobody leaves this exchange before all know the reason, which an abort would cut off.
      Purpose.of("that each server has seen the refusal", () -> AllToAll.revealWho(mpc, true));
    } catch (PeerException e) {
      refusal.addSuppressed(e);
    }
    return refusal;
  }
}
