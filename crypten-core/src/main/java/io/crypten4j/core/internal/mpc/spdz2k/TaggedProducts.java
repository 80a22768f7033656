package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.function.Supplier;

/**
 * Beaver's products (CRYPTO 1991) of opened operands. With {@code X = x + r} and {@code Y = y + s}
 * public, {@code [xy] = X [y] + ([x] - X) Y + [rs]}, and the dealer shares {@code rs}.
 */
final class TaggedProducts {
  private TaggedProducts() {}

  static Share elementwise(TaggedParty party, Operand a, Operand b) {
    OpenedOperand left = OpenedOperand.of(party, a.base());
    OpenedOperand right = OpenedOperand.of(party, b.base());
    Slot<TaggedNumbers> leftShare = AuthenticatedShare.slot(a.base());
    Slot<TaggedNumbers> rightShare = AuthenticatedShare.slot(b.base());
    Layout leftView = a.layout();
    Layout rightView = b.layout();
    long id = party.freshId();
    int length = leftView.numel();
    Supplier<TaggedNumbers> work =
        () -> {
          long[] openedX = leftView.read(left.words().get());
          long[] openedY = rightView.read(right.words().get());
          TaggedNumbers x = leftShare.get().map(leftView::read);
          TaggedNumbers y = rightShare.get().map(rightView::read);
          TaggedNumbers out = TaggedNumbers.zeros(length);
          for (int i = 0; i < length; i++) {
            out.add(i, openedX[i], y, i);
            out.add(i, openedY[i], x, i);
            out.addPublic(i, -openedX[i] * openedY[i], party.keys());
          }
          return plusDealt(out, party.dealtNumbers(id));
        };
    Request request =
        Material.ELEMENTWISE_TRIPLES.request(
            describe(id, left, a, right, b), DealtNumbers.chosenWords(length));
    return party.numbers(length, request, work, left.words(), right.words(), leftShare, rightShare);
  }

  static void dealElementwise(TagDealing dealer, long id, RequestArguments.Reader in) {
    long[] left = dealer.dealing().mask(in.mask()).takeInChunks(in.length());
    Layout leftView = in.layout();
    long[] right = dealer.dealing().mask(in.mask()).takeInChunks(in.length());
    WordSource lefts = leftView.reader(left);
    WordSource rights = in.layout().reader(right);
    long[] other = WordSource.buffer(leftView.numel());
    WordSource products =
        (into, count) -> {
          lefts.next(into, count);
          rights.next(other, count);
          for (int i = 0; i < count; i++) {
            into[i] *= other[i];
          }
        };
    dealer.numbers(id).shareAll(products, leftView.numel());
  }

  static Share bilinear(TaggedParty party, Bilinear product, Operand a, Operand b) {
    OpenedOperand left = OpenedOperand.of(party, a.base());
    OpenedOperand right = OpenedOperand.of(party, b.base());
    Slot<TaggedNumbers> leftShare = AuthenticatedShare.slot(a.base());
    Slot<TaggedNumbers> rightShare = AuthenticatedShare.slot(b.base());
    Layout leftView = a.layout();
    Layout rightView = b.layout();
    long id = party.freshId();
    int length = product.resultShape(leftView.shape(), rightView.shape()).numel();
    Supplier<TaggedNumbers> work =
        () -> {
          long[] openedX = left.words().get();
          TaggedNumbers negatedMask = leftShare.get().map(long[]::clone);
          for (int i = 0; i < openedX.length; i++) {
            negatedMask.addPublic(i, -openedX[i], party.keys());
          }
          TaggedNumbers out = TaggedNumbers.zeros(length);
          WideProducts.addTo(
              out,
              party.kernel(),
              new LinearMap.PublicProduct(product, openedX, leftView, true, length),
              rightShare.get(),
              rightView);
          WideProducts.addTo(
              out,
              party.kernel(),
              new LinearMap.PublicProduct(product, right.words().get(), rightView, false, length),
              negatedMask,
              leftView);
          return plusDealt(out, party.dealtNumbers(id));
        };
    Request request =
        Material.BILINEAR_TRIPLES.request(
            describe(id, left, a, right, b).add(product), DealtNumbers.chosenWords(length));
    return party.numbers(length, request, work, left.words(), right.words(), leftShare, rightShare);
  }

  static void dealBilinear(TagDealing dealer, long id, RequestArguments.Reader in) {
    long[] left = dealer.dealing().mask(in.mask()).takeInChunks(in.length());
    Layout leftView = in.layout();
    long[] right = dealer.dealing().mask(in.mask()).takeInChunks(in.length());
    Layout rightView = in.layout();
    Bilinear product = in.product();
    Shape shape = product.resultShape(leftView.shape(), rightView.shape());
    long[] result = new long[shape.numel()];
    product.addTo(result, dealer.dealing().kernel(), left, leftView, right, rightView);
    dealer.numbers(id).shareAll(Layout.dense(shape).reader(result), result.length);
  }

  private static RequestArguments describe(
      long id, OpenedOperand left, Operand a, OpenedOperand right, Operand b) {
    return new RequestArguments()
        .add(id)
        .add(left.mask())
        .add(a.base().length())
        .add(a.layout())
        .add(right.mask())
        .add(b.base().length())
        .add(b.layout());
  }

  private static TaggedNumbers plusDealt(TaggedNumbers out, DealtNumbers dealt) {
    for (int at = 0; at < out.length(); at += WordSource.CHUNK) {
      int count = Math.min(WordSource.CHUNK, out.length() - at);
      TaggedNumbers chunk = dealt.next(count);
      for (int i = 0; i < count; i++) {
        out.add(at + i, 1, chunk, i);
      }
    }
    return out;
  }
}
