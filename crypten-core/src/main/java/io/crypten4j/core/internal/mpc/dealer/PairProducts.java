package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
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
 * A matrix product between two parties, with one full local product each in place of two. Party i
 * has {@code X - 2 r_i}, which is {@code x + a} for the first and {@code x - a} for the second, with {@code a = r_1 - r_0};
 * likewise for y and b. Their products add up to {@code 2 xy + 2 ab}. The ring cannot halve that, so one
 * factor is halved beforehand, and the public bit that it loses multiplies the other's shares by tables.
 * The parties send and receive what they would for {@link BeaverProducts}.
 */
final class PairProducts {
  private PairProducts() {}

  /** A party's own weights take one product each already. */
  static boolean pay(OnlinePhase online, Bilinear product, Operand a, Operand b) {
    return online.schedule().peers().holders() == 2
        && AdditiveShare.of(b).owner() == null
        && product.cheaperLowBits(a.layout().shape(), b.layout().shape()) != Bilinear.LowBits.NEITHER;
  }

  static AdditiveShare plan(OnlinePhase online, Bilinear product, Operand a, Operand b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    boolean halvesLeft = product.cheaperLowBits(leftLayout.shape(), rightLayout.shape()) == Bilinear.LowBits.LEFT;
    Cell whole = AdditiveShare.of(halvesLeft ? b : a).share();
    long id = online.schedule().freshId();
    int length = product.resultShape(leftLayout.shape(), rightLayout.shape()).numel();
    RequestArguments arguments =
        BeaverProducts.describe(new RequestArguments().ids(id), left, leftLayout, right, rightLayout).add(product);
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          product.addTo(out, online.kernel(), point(online, left, halvesLeft), leftLayout, point(online, right, !halvesLeft), rightLayout);
          product.addLowBitsTo(out, (halvesLeft ? left.opened() : whole).words(), leftLayout, (halvesLeft ? whole : right.opened()).words(), rightLayout, halvesLeft);
          Addition.RING.mix(out, online.dealt(id), -1);
          return out;
        };
    Request request = Gadget.PAIR_PRODUCT.request(arguments, length);
    return online.shared(online.schedule().compute(length, request, work, left.opened(), right.opened(), whole));
  }

  /** The opened words less twice this party's mask, or half of that, rounded down. */
  private static long[] point(OnlinePhase online, Masked x, boolean halved) {
    long[] opened = x.opened().words();
    long[] point = online.mask(x.mask()).take(opened.length);
    int right = halved ? 1 : 0;
    for (int i = 0; i < point.length; i++) {
      point[i] = (opened[i] >>> right) - (point[i] << (1 - right));
    }
    return point;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    long[] left = difference(dealing, in.mask(), in.length());
    Layout leftLayout = in.layout();
    long[] right = difference(dealing, in.mask(), in.length());
    Layout rightLayout = in.layout();
    Bilinear product = in.product();
    long[] result = new long[product.resultShape(leftLayout.shape(), rightLayout.shape()).numel()];
    product.addTo(result, dealing.kernel(), left, leftLayout, right, rightLayout);
    out.shareAll(result);
  }

  private static long[] difference(Dealing dealing, Mask mask, int length) {
    long[] words = dealing.part(mask, 1).take(length);
    Addition.RING.mix(words, dealing.part(mask, 0), -1);
    return words;
  }
}
