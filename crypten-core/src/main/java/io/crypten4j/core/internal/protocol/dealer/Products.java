package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.Chunks;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Exchange;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.ring.ConvGeometry;
import java.util.function.Supplier;

/**
 * Products of opened operands, which need no further round. With {@code X = x + r} and {@code Y = y
 * + s} public, {@code [xy] = X [y] - [r] Y + [rs]}, and the dealer shares {@code rs}.
 */
final class Products {
  private static final int MATRIX_PRODUCT = -1;
  private static final int NOBODY = -1;

  private Products() {}

  static Shared elementwise(Kit kit, Operand a, Operand b) {
    Masked left = kit.masked(a.base());
    Masked right = kit.masked(b.base());
    Cell rightShare = b.base().share();
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    long id = kit.schedule().freshId();
    int length = leftLayout.numel();
    Request request =
        Gadget.MULTIPLY.request(
            describe(new Arguments().add(id), left, leftLayout, right, rightLayout), length);
    Supplier<long[]> work =
        () -> {
          Chunks openedX = new Chunks(left.opened().words(), leftLayout);
          Chunks openedY = new Chunks(right.opened().words(), rightLayout);
          Chunks shareOfY = new Chunks(rightShare.words(), rightLayout);
          WordSource maskOfX = view(kit.mask(left.mask()), left.opened().length(), leftLayout);
          WordSource dealt = kit.dealt(id);
          long[] out = new long[length];
          long[] masks = WordSource.buffer(length);
          long[] sums = WordSource.buffer(length);
          for (int at = 0; at < length; at += sums.length) {
            int count = Math.min(sums.length, length - at);
            dealt.next(sums, count);
            maskOfX.next(masks, count);
            multiply(
                openedX.next(count), openedY.next(count), shareOfY.next(count), masks, sums, count);
            System.arraycopy(sums, 0, out, at, count);
          }
          return out;
        };
    return kit.shared(
        kit.schedule().compute(length, request, work, left.opened(), right.opened(), rightShare));
  }

  static void dealElementwise(Dealing dealing, Arguments.Reader in) {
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
  static Shared bilinear(Kit kit, Bilinear product, Operand a, Operand b) {
    Masked left = kit.masked(a.base());
    Masked right = kit.masked(b.base());
    Peers peers = kit.schedule().peers();
    Shared.Owner owner = peers.holders() > 1 ? b.base().owner() : null;
    int knower = owner == null ? NOBODY : owner.rank();
    Cell rightWords = (owner == null ? b.base() : owner.values()).share();
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    long id = kit.schedule().freshId();
    int length = product.resultShape(leftLayout.shape(), rightLayout.shape()).numel();
    Arguments arguments =
        describe(new Arguments().add(id, knower), left, leftLayout, right, rightLayout);
    describe(product, arguments);
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          long[] opened = left.opened().words();
          if (knower == NOBODY) {
            kit.kernel().expectUnchanging(opened);
            kit.kernel().expectUnchanging(rightWords.words());
            product.addTo(out, kit.kernel(), opened, leftLayout, rightWords.words(), rightLayout);
          }
          long[] factor = kit.mask(left.mask()).take(opened.length);
          negate(factor, factor.length);
          if (knower == peers.rank()) {
            Addition.RING.addRun(opened, 0, factor, 0, 1, factor.length);
          }
          Cell other = knower == peers.rank() ? rightWords : right.opened();
          kit.kernel().expectUnchanging(other.words());
          product.addTo(out, kit.kernel(), factor, leftLayout, other.words(), rightLayout);
          // Last, so that the dealer computes its product while this party computes its own.
          Exchange.mix(out, kit.dealt(id), 1, Addition.RING);
          return out;
        };
    Request request = Gadget.PRODUCT.request(arguments, length);
    return kit.shared(
        kit.schedule().compute(length, request, work, left.opened(), right.opened(), rightWords));
  }

  static void dealBilinear(Dealing dealing, Arguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    int knower = in.integer(NOBODY, dealing.prgs().size() - 1);
    long[] left = dealing.maskWithout(in.mask(), knower).takeInChunks(in.length());
    Layout leftLayout = in.layout();
    long[] right = dealing.mask(in.mask()).takeInChunks(in.length());
    Layout rightLayout = in.layout();
    Bilinear product = readProduct(in);
    long[] result = new long[product.resultShape(leftLayout.shape(), rightLayout.shape()).numel()];
    product.addTo(result, dealing.kernel(), left, leftLayout, right, rightLayout);
    out.shareAll(result);
  }

  private static WordSource view(WordSource mask, int length, Layout layout) {
    return layout.isWhole(length) ? mask : layout.reader(mask.takeInChunks(length));
  }

  private static Arguments describe(
      Arguments arguments, Masked left, Layout leftLayout, Masked right, Layout rightLayout) {
    arguments.add(left.mask()).add(left.opened().length()).add(leftLayout);
    return arguments.add(right.mask()).add(right.opened().length()).add(rightLayout);
  }

  @SuppressWarnings("EnumOrdinal")
  private static void describe(Bilinear product, Arguments arguments) {
    if (product instanceof Bilinear.Convolution convolution) {
      ConvGeometry g = convolution.geometry();
      arguments.add(
          convolution.unknown().ordinal(), g.batch(), g.inChannels(), g.outChannels(), g.groups());
      arguments.addList(g.input()).addList(g.kernel()).addList(g.output());
      arguments.addList(g.stride()).addList(g.padding()).addList(g.dilation());
    } else {
      arguments.add(MATRIX_PRODUCT);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private static Bilinear readProduct(Arguments.Reader in) {
    int kind = in.integer(MATRIX_PRODUCT, Bilinear.Unknown.values().length - 1);
    if (kind == MATRIX_PRODUCT) {
      return new Bilinear.MatrixProduct();
    }
    ConvGeometry geometry =
        new ConvGeometry(
            in.length(),
            in.length(),
            in.length(),
            in.length(),
            in.list(),
            in.list(),
            in.list(),
            in.list(),
            in.list(),
            in.list());
    return new Bilinear.Convolution(geometry, Bilinear.Unknown.values()[kind]);
  }

  private static void multiply(
      Chunks openedX, Chunks openedY, Chunks shareOfY, long[] masks, long[] sums, int count) {
    long[] x = openedX.words();
    long[] y = openedY.words();
    long[] share = shareOfY.words();
    int atX = openedX.offset();
    int atY = openedY.offset();
    for (int i = 0; i < count; i++) {
      sums[i] += x[atX + i] * share[atY + i] - masks[i] * y[atY + i];
    }
  }

  private static void negate(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = -words[i];
    }
  }
}
