package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.Mask;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.function.Supplier;

/**
 * The parties' side of a matrix product or a convolution of opened operands. Their results add up
 * to the product, less a term that only the dealer can compute.
 *
 * @param method a party's rank if that one knows the right operand, or else one of the constants
 */
record LocalProduct(
    Bilinear product, Operand a, Masked left, Operand b, Masked right, int method, Cell share) {
  /** Two local products at each party: {@code X [y] - [r] Y}, which lacks {@code rs}. */
  private static final int BEAVER = -1;

  /**
   * One at each of two parties. Party i has {@code X - 2 r_i}, which is {@code x + a} for the first
   * and {@code x - a} for the second, with {@code a = r_1 - r_0}; likewise for y and b. Their
   * products add up to {@code 2 xy + 2 ab}. The ring cannot halve that, so one factor is halved
   * beforehand, and the public bit that it loses multiplies the other's shares by tables.
   */
  private static final int HALVED = -2;

  /**
   * Where one party knows y, as a model's owner knows its weights, each party has one product: that
   * party {@code (X - [r]) y}, and the others {@code -[r] Y}. The dealer then leaves that party's
   * part out of {@code r}.
   */
  static LocalProduct of(OnlinePhase online, Bilinear product, Operand a, Operand b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    int holders = online.schedule().peers().holders();
    AdditiveShare.Owner owner = AdditiveShare.of(b).owner();
    if (owner != null && holders > 1) {
      return new LocalProduct(product, a, left, b, right, owner.rank(), owner.values().share());
    }
    Bilinear.LowBits halved = holders == 2 ? halved(product, a, b) : Bilinear.LowBits.NEITHER;
    return new LocalProduct(
        product,
        a,
        left,
        b,
        right,
        halved == Bilinear.LowBits.NEITHER ? BEAVER : HALVED,
        AdditiveShare.of(halved == Bilinear.LowBits.RIGHT ? a : b).share());
  }

  private static Bilinear.LowBits halved(Bilinear product, Operand a, Operand b) {
    return product.cheaperLowBits(a.layout().shape(), b.layout().shape());
  }

  int length() {
    return product.resultShape(a.layout().shape(), b.layout().shape()).numel();
  }

  long round(Schedule schedule) {
    return schedule.after(left.opened(), right.opened(), share);
  }

  RequestArguments describe(RequestArguments arguments) {
    return BeaverProducts.describe(arguments.add(method), left, a.layout(), right, b.layout())
        .add(product);
  }

  /** What a step needs of this. It holds no operand, whose other shares may be freed meanwhile. */
  Supplier<long[]> work(OnlinePhase online) {
    Work work = new Work(online, product, left, a.layout(), right, b.layout(), share, length());
    if (method == HALVED) {
      boolean halvesLeft = halved(product, a, b) == Bilinear.LowBits.LEFT;
      return () -> work.halved(halvesLeft);
    }
    boolean knows = method == online.schedule().peers().rank();
    return method == BEAVER ? work::beaver : () -> work.masksTimesRight(knows);
  }

  private record Work(
      OnlinePhase online,
      Bilinear product,
      Masked left,
      Layout leftLayout,
      Masked right,
      Layout rightLayout,
      Cell share,
      int length) {
    long[] beaver() {
      long[] out = masksTimesRight(false);
      online.kernel().expectUnchanging(left.opened().words());
      online.kernel().expectUnchanging(share.words());
      product.addTo(
          out, online.kernel(), left.opened().words(), leftLayout, share.words(), rightLayout);
      return out;
    }

    long[] masksTimesRight(boolean knows) {
      long[] opened = left.opened().words();
      long[] factor = online.mask(left.mask()).take(opened.length);
      long kept = knows ? -1 : 0;
      for (int i = 0; i < factor.length; i++) {
        factor[i] = (opened[i] & kept) - factor[i];
      }
      long[] other = (knows ? share : right.opened()).words();
      online.kernel().expectUnchanging(other);
      long[] out = new long[length];
      product.addTo(out, online.kernel(), factor, leftLayout, other, rightLayout);
      return out;
    }

    long[] halved(boolean halvesLeft) {
      long[] out = new long[length];
      product.addTo(
          out,
          online.kernel(),
          point(left, halvesLeft),
          leftLayout,
          point(right, !halvesLeft),
          rightLayout);
      product.addLowBitsTo(
          out,
          (halvesLeft ? left.opened() : share).words(),
          leftLayout,
          (halvesLeft ? share : right.opened()).words(),
          rightLayout,
          halvesLeft);
      return out;
    }

    /** The opened words less twice this party's mask, or half of that, rounded down. */
    private long[] point(Masked x, boolean halved) {
      long[] opened = x.opened().words();
      long[] point = online.mask(x.mask()).take(opened.length);
      int down = halved ? 1 : 0;
      int up = 1 - down;
      for (int i = 0; i < point.length; i++) {
        point[i] = (opened[i] >>> down) - (point[i] << up);
      }
      return point;
    }
  }

  /** The term that the parties lack. */
  static long[] missingTerm(Dealing dealing, RequestArguments.Reader in) {
    int method = in.integer(HALVED, dealing.prgs().size() - 1);
    long[] left =
        method == HALVED
            ? difference(dealing, 0, in)
            : dealing.maskWithout(in.mask(), method).takeInChunks(in.length());
    Layout leftLayout = in.layout();
    long[] right =
        method == HALVED ? difference(dealing, 1, in) : dealing.wholeMask(in.mask(), in.length());
    Layout rightLayout = in.layout();
    Bilinear product = in.product();
    long[] term = new long[product.resultShape(leftLayout.shape(), rightLayout.shape()).numel()];
    product.addTo(term, dealing.kernel(), left, leftLayout, right, rightLayout);
    return term;
  }

  /** One party's part of a mask less the other's. */
  private static long[] difference(Dealing dealing, int party, RequestArguments.Reader in) {
    Mask mask = in.mask();
    long[] words = dealing.part(mask, party).take(in.length());
    Addition.RING.mix(words, dealing.part(mask, 1 - party), -1);
    return words;
  }
}
