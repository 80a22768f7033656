package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Addition;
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

  private BeaverProducts() {}

  static AdditiveShare elementwise(OnlinePhase online, Operand a, Operand b) {
    Masked left = online.masked(AdditiveShare.of(a));
    Masked right = online.masked(AdditiveShare.of(b));
    Cell leftShare = AdditiveShare.of(a).share();
    Cell rightShare = AdditiveShare.of(b).share();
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
            multiply(
                openedX.next(count),
                shareOfX.next(count),
                openedY.next(count),
                shareOfY.next(count),
                online.firstOnly(),
                sums,
                count);
            System.arraycopy(sums, 0, out, at, count);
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

  static AdditiveShare bilinear(OnlinePhase online, LocalProduct product) {
    long id = online.schedule().freshId();
    Supplier<long[]> local = product.work(online);
    Cell result = new Cell(product.round(online.schedule()), product.length());
    Request request =
        Gadget.PRODUCT.request(product.describe(new RequestArguments().ids(id)), result.length());
    online
        .schedule()
        .add(
            result.round(),
            result.length(),
            request,
            () -> {
              result.set(local.get());
              // Last, so that the dealer computes its product while this party computes its own.
              Addition.RING.mix(result.words(), online.dealt(id), 1);
            });
    return online.shared(result);
  }

  static void dealBilinear(Dealing dealing, RequestArguments.Reader in) {
    dealing.output(in.word()).shareAll(LocalProduct.missingTerm(dealing, in));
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

  /**
   * A share of {@code -r} is one of {@code x - X}, which is quicker to read than the mask is to
   * make again.
   */
  private static void multiply(
      Chunks openedX,
      Chunks shareOfX,
      Chunks openedY,
      Chunks shareOfY,
      long first,
      long[] sums,
      int count) {
    long[] x = openedX.words();
    long[] y = openedY.words();
    long[] ownX = shareOfX.words();
    long[] ownY = shareOfY.words();
    int atX = openedX.offset();
    int atY = openedY.offset();
    for (int i = 0; i < count; i++) {
      sums[i] += x[atX + i] * ownY[atY + i] + (ownX[atX + i] - (x[atX + i] & first)) * y[atY + i];
    }
  }
}
