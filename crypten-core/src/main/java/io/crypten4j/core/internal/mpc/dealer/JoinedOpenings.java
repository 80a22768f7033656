package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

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
    List<Layout> views = pieces.stream().map(Operand::layout).toList();
    Cell[] opened = masked.stream().map(Masked::opened).toArray(Cell[]::new);
    Supplier<long[]> work =
        () ->
            concat.apply(
                IntStream.range(0, opened.length)
                    .mapToObj(i -> views.get(i).read(opened[i].words()))
                    .toList(),
                Addition.RING);
    List<Mask.Piece> masks =
        IntStream.range(0, opened.length)
            .mapToObj(i -> new Mask.Piece(masked.get(i).mask(), opened[i].length(), views.get(i)))
            .toList();
    return new Masked(
        online.schedule().compute(concat.size(), work, opened),
        Mask.Joined.flattened(concat.blocks(), masks));
  }
}
