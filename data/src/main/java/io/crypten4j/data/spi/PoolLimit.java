package io.crypten4j.data.spi;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.data.DataException;
import java.util.List;
import java.util.Map;

/**
 * How many amounts a pool must have without any one of its owners, who can subtract its own from
 * the results.
 */
public record PoolLimit(int minAmounts) {
  /** Unless all parties give another. */
  public static final PoolLimit DEFAULT = new PoolLimit(10);

  private static final String OPTION = "--insecure-min-amounts (in Java, withInsecureMinAmounts)";

  /** Refuses a negative limit. */
  public PoolLimit {
    if (minAmounts < 0) {
      throw new IllegalArgumentException(OPTION + " is " + minAmounts + "; expected 0 or more");
    }
  }

  /** Shows each party's limit to all, and refuses the first that differs. */
  public void requireSame(Session mpc) {
    List<String> all =
        Purpose.of(
            "the options, which all parties must give alike",
            () -> AllToAll.revealText(mpc, String.valueOf(minAmounts)));
    for (Party party : mpc.parties()) {
      String theirs = all.get(party.rank());
      if (!theirs.equals(all.get(0))) {
        throw new DataException(
            "the option %s is %s at %s but %s at %s; every party must give the same"
                .formatted(OPTION, all.get(0), mpc.party(0).name(), theirs, party.name()));
      }
    }
    Context.of(mpc).audit().agreed(Map.of("insecure-min-amounts", all.get(0)));
  }

  /** Reveals one bit about the owners' secret counts: whether they are enough. */
  void requireEnough(Tensor counts) {
    Tensor total = counts.sum(0);
    // Any other limit implies two amounts.
    if (minAmounts == 0) {
      if (revealAnyBelow(total, 2)) {
        throw new DataException(
            "the owners hold fewer than two amounts in all; a standard deviation needs two");
      }
    } else if (revealAnyBelow(total.sub(counts), minAmounts)) {
      throw new DataException(
          ("the pool, less one of its owners, has too few amounts: it needs %d, not counting"
                  + " missing cells, or the results would show that owner the others' rows;"
                  + " add amounts, or let every party lower the limit with %s")
              .formatted(minAmounts, OPTION));
    }
  }

  private static boolean revealAnyBelow(Tensor counts, int least) {
    Tensor below = counts.lt(Tensor.ofLongs(least)).to(DType.INT).sum();
    return Purpose.of(
            "whether the pool has enough amounts", () -> below.gt(Tensor.ofLongs(0)).reveal())
        .toBooleans()[0];
  }
}
