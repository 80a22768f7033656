package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import java.util.List;

/** Lets a vector that is joined from opened ones use their openings, and open only what is new. */
final class JoinedOpenings {

  private JoinedOpenings() {}

  /** Whether enough is open to be worth a message for each of the other pieces. */
  static boolean pay(LinearMap.Concat concat, List<Operand> pieces) {
    long open = 0;

    for (Operand piece : pieces) {
      Masked masked = AdditiveShare.of(piece).masked();
      if (masked != null && Mask.Joined.depth(masked.mask()) >= Mask.Joined.MAX_DEPTH) {
        return false;
      }

      open += masked == null ? 0 : piece.layout().numel();
    }
    return open > 0 && 2 * open >= concat.size() && Mask.Joined.isWorthMaking(concat, pieces);
  }

  static Masked plan(OnlinePhase online, LinearMap.Concat concat, List<Operand> pieces) {
    List<Masked> masked =
        pieces.stream().map(piece -> online.masked(AdditiveShare.of(piece))).toList();

    Cell[] opened = masked.stream().map(Masked::opened).toArray(Cell[]::new);
    return new Masked(
        online
            .schedule()
            .compute(concat.size(), concat.ofViews(pieces, i -> opened[i].words()), opened),
        Mask.Joined.of(concat, pieces, masked.stream().map(Masked::mask).toList()));
  }
}
