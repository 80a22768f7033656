package io.crypten4j.core.spi.tensor;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Alarms;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.fixed.Suspicion;
import io.crypten4j.core.internal.fixed.WordCircuits;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.audit.DisclosureKind;
import java.util.List;
import java.util.function.Supplier;

/** Tells all parties whether tensors depend on an overflow, before any share of them is sent. */
public final class Verdict {
  private Verdict() {}

  /** Throws {@link OverflowException} at every party if any of the tensors is spoilt. */
  public static void require(Context context, List<Secret> tensors) {
    tensors.forEach(context.faults()::requireNone);
    requireSilent(context, tensors.stream().map(Secret::suspicion).toList());
  }

  public static void requireSilent(Context context, List<Suspicion> suspicions) {
    if (!overflowed(context, List.of(suspicions))[0]) {
      return;
    }
    OverflowException overflow =
        new OverflowException(
            "a value overflowed, or a class number is out of range, so no result was given out. To find the place, run it again on like data with the simulate protocol");
    try {
      // A party that left at once could cut off another that has not yet read the verdict.
      context.transcript().recordQuietly(() -> "overflow", context.backend()::confirm);
      context.finish();
    } catch (PeerException e) {
      overflow.addSuppressed(e);
    }
    context.transcript().failTogether();
    throw overflow;
  }

  /** Opens one bit for each group, and nothing else. Without any alarm to ask, it sends nothing. */
  public static boolean[] overflowed(Context context, List<List<Suspicion>> groups) {
    boolean[] overflowed = new boolean[groups.size()];
    if (groups.stream().flatMap(List::stream).allMatch(Alarms::isClear)) {
      return overflowed;
    }
    Planner planner = context.planner();
    Supplier<long[]> silent =
        context
            .transcript()
            .recordQuietly(
                () -> "test " + groups.size() + " for overflow",
                () -> {
                  context
                      .audit()
                      .disclose(DisclosureKind.OVERFLOW, DType.BOOL, Shape.of(groups.size()));
                  groups.forEach(group -> context.transcript().digest().add(Alarms.digest(group)));
                  BitShare zero =
                      new WordCircuits(planner).isZero(planner.alarms().fingerprints(groups));
                  return context.backend().reveal(zero, Backend.EVERYONE);
                });
    planner.backend().schedule().finish();
    for (int i = 0; i < overflowed.length; i++) {
      overflowed[i] = silent.get()[i] == 0;
      if (!overflowed[i]) {
        groups.get(i).forEach(Alarms::clear);
      }
    }
    return overflowed;
  }
}
