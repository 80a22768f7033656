package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Chunks;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.function.Supplier;

/**
 * Beaver's products (CRYPTO 1991) of opened operands, which need no further round. With {@code X =
 * x + r} and {@code Y = y + s} public, {@code [xy] = X [y] - [r] Y + [rs]}, and the dealer shares
 * {@code rs}.
 */
final class BeaverProducts {

  private static final int NOBODY = -1;

  private BeaverProducts() {}

  static AdditiveShare elementwise(OnlinePhase online, Operand a, Operand b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    Cell leftShare = AdditiveShare.of(a).share(); Cell rightShare = AdditiveShare.of(b).share();
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    long id = online.schedule().freshId();
    int length = leftLayout.numel();
    Request request =
        Gadget.MULTIPLY.request(
            describe(new RequestArguments().ids(id), left, leftLayout, right, rightLayout), length);
    Supplier<long[]> work =
        () -> {
          Chunks openedX = new Chunks(left.opened().words(), leftLayout);
          Chunks openedY = new Chunks(right.opened().words(), rightLayout);
          Chunks shareOfY = new Chunks(rightShare.words(), rightLayout);
          Chunks shareOfX = new Chunks(leftShare.words(), leftLayout);
          WordSource dealt = online.dealt(id);
          long[] out = new long[length];
          long[] sums = WordSource.buffer(length);
          for (int at = 0; at < length; at += sums.length) {
            int count = Math.min(sums.length, length - at);
            dealt.next(sums, count);
            multiply(openedX.next(count), shareOfX.next(count), openedY.next(count), shareOfY.next(count), online.firstOnly(), sums, count); System.arraycopy(sums, 0, out, at, count);
          }
          return out;
        };
    return online.shared(
        online
            .schedule()
            .compute(length, request, work, left.opened(), right.opened(), leftShare, rightShare));
  }

  static void dealElementwise(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource left = dealing.mask(in.mask());
    int leftLength = in.length();
    Layout layout = in.layout();
    left = view(left, leftLength, layout);
    WordSource right = view(dealing.mask(in.mask()), in.length(), in.layout());
    int length = layout.numel();
    long[] r = WordSource.buffer(length);
    long[] s = WordSource.buffer(length);
    for (int at = 0; at < length; at += r.length) {
      int count = Math.min(r.length, length - at);
      left.next(r, count);
      right.next(s, count);
      for (int i = 0; i < count; i++) {
        r[i] *= s[i];
      }
      out.shareSum(r, count);
    }
  }

  /**
   * Where one party knows y, as a model's owner knows its weights, each party has one product in
   * place of two: that party {@code (X - [r]) y}, and the others {@code -[r] Y}. The dealer then
   * leaves that party's part out of {@code r}.
   */
  static AdditiveShare bilinear(OnlinePhase online, Bilinear product, Operand a, Operand b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    Peers peers = online.schedule().peers();
    AdditiveShare.Owner owner = peers.holders() > 1 ? AdditiveShare.of(b).owner() : null;
    int knower = owner == null ? NOBODY : owner.rank();
    Cell rightWords = (owner == null ? AdditiveShare.of(b) : owner.values()).share();
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    long id = online.schedule().freshId();
    int length = product.resultShape(leftLayout.shape(), rightLayout.shape()).numel();
    RequestArguments arguments =
        describe(new RequestArguments().ids(id).add(knower), left, leftLayout, right, rightLayout);
    arguments.add(product);
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          long[] opened = left.opened().words();
          if (knower == NOBODY) {
            online.kernel().expectUnchanging(opened);
            online.kernel().expectUnchanging(rightWords.words());
            product.addTo(
                out, online.kernel(), opened, leftLayout, rightWords.words(), rightLayout);
          }
          long[] factor = online.mask(left.mask()).take(opened.length);
          negate(factor, factor.length);
          if (knower == peers.rank()) {
            Addition.RING.addRun(opened, 0, factor, 0, 1, factor.length);
          }
          Cell other = knower == peers.rank() ? rightWords : right.opened();
          online.kernel().expectUnchanging(other.words());
          product.addTo(out, online.kernel(), factor, leftLayout, other.words(), rightLayout);
          // Last, so that the dealer computes its product while this party computes its own.
          Addition.RING.mix(out, online.dealt(id), 1);
          return out;
        };
    Request request = Gadget.PRODUCT.request(arguments, length);
    return online.shared(
        online
            .schedule()
            .compute(length, request, work, left.opened(), right.opened(), rightWords));
  }

  static void dealBilinear(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    int knower = in.integer(NOBODY, dealing.prgs().size() - 1);
    long[] left = dealing.maskWithout(in.mask(), knower).takeInChunks(in.length());
    Layout leftLayout = in.layout();
    long[] right = dealing.mask(in.mask()).takeInChunks(in.length());
    Layout rightLayout = in.layout();
    Bilinear product = in.product();
    long[] result = new long[product.resultShape(leftLayout.shape(), rightLayout.shape()).numel()];
    product.addTo(result, dealing.kernel(), left, leftLayout, right, rightLayout);
    out.shareAll(result);
  }

  private static WordSource view(WordSource mask, int length, Layout layout) {
    return layout.isWhole(length) ? mask : layout.reader(mask.takeInChunks(length));
  }

  static RequestArguments describe(
      RequestArguments arguments,
      Masked left,
      Layout leftLayout,
      Masked right,
      Layout rightLayout) {
    arguments.add(left.mask()).add(left.opened().length()).add(leftLayout);
    return arguments.add(right.mask()).add(right.opened().length()).add(rightLayout);
  }

  /** A share of {@code -r} is one of {@code x - X}, which is quicker to read than the mask is to make again. */
private static void multiply(Chunks openedX, Chunks shareOfX, Chunks openedY, Chunks shareOfY, long first, long[] sums, int count) {
 long[] x = openedX.words(); long[] y = openedY.words(); long[] ownX = shareOfX.words(); long[] ownY = shareOfY.words(); int atX = openedX.offset(); int atY = openedY.offset();
 for (int i = 0; i < count; i++) { sums[i] += x[atX + i] * ownY[atY + i] + (ownX[atX + i] - (x[atX + i] & first)) * y[atY + i]; } }

private static void negate(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = -words[i];
    }
  }
}
