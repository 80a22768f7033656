package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.internal.engine.Planned;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The opened form of a product's operand. If that was joined from opened vectors, this is joined
 * from their openings, and nothing is sent.
 */
record OpenedOperand(Slot<long[]> words, Mask mask) {
  static OpenedOperand of(TaggedParty party, Share x) {
    OpenedOperand joined = ((AuthenticatedShare) x).joined();
    if (joined != null) {
      return joined;
    }
    Opening own = party.opened(x);
    return new OpenedOperand(own.words(), new Mask.Fresh(own.maskId()));
  }

  /** Plans it at once if every piece is open, and their masks are not nested too deeply. */
  static Optional<OpenedOperand> ofPieces(
      TaggedParty party, LinearMap.Concat concat, List<Operand> pieces) {
    if (!pieces.stream().allMatch(piece -> ((AuthenticatedShare) piece.base()).isOpen())
        || !Mask.Joined.isWorthMaking(concat, pieces)) {
      return Optional.empty();
    }
    List<OpenedOperand> parts = pieces.stream().map(piece -> of(party, piece.base())).toList();
    if (parts.stream().anyMatch(part -> Mask.Joined.depth(part.mask()) >= Mask.Joined.MAX_DEPTH)) {
      return Optional.empty();
    }
    Supplier<long[]> work = concat.ofViews(pieces, i -> parts.get(i).words().get());
    Planned[] inputs = parts.stream().map(OpenedOperand::words).toArray(Planned[]::new);
    return Optional.of(
        new OpenedOperand(
            party.step(concat.size(), null, work, inputs),
            Mask.Joined.of(concat, pieces, parts.stream().map(OpenedOperand::mask).toList())));
  }
}
