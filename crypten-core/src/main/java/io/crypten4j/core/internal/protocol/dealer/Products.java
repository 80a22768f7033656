package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Exchange;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.ring.ConvGeometry;
import io.crypten4j.core.internal.ring.RingKernels;
import java.util.function.Supplier;

/**
 * Products of opened operands, which need no further round. With {@code X = x + r} and {@code Y = y
 * + s} public, {@code [xy] = X [y] - [r] Y + [rs]}, and the dealer shares {@code rs}.
 */
final class Products {
  private static final int MATRIX_PRODUCT = -1;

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
        Gadget.MULTIPLY.request(describe(id, left, leftLayout, right, rightLayout), length);
    Supplier<long[]> work =
        () -> {
          WordSource openedX = leftLayout.reader(left.opened().words());
          WordSource maskOfX = view(kit.mask(left.mask()), left.opened().length(), leftLayout);
          WordSource openedY = rightLayout.reader(right.opened().words());
          WordSource shareOfY = rightLayout.reader(rightShare.words());
          WordSource dealt = kit.dealt(id);
          long[] out = new long[length];
          long[] sum = WordSource.buffer(length);
          long[] p = WordSource.buffer(length);
          long[] q = WordSource.buffer(length);
          for (int at = 0; at < length; at += sum.length) {
            int count = Math.min(sum.length, length - at);
            dealt.next(sum, count);
            openedX.next(p, count);
            shareOfY.next(q, count);
            addProducts(sum, p, q, count);
            maskOfX.next(p, count);
            openedY.next(q, count);
            negate(p, count);
            addProducts(sum, p, q, count);
            System.arraycopy(sum, 0, out, at, count);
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

  static Shared bilinear(Kit kit, Bilinear product, Operand a, Operand b) {
    Masked left = kit.masked(a.base());
    Masked right = kit.masked(b.base());
    Cell rightShare = b.base().share();
    Layout leftLayout = a.layout();
    Layout rightLayout = b.layout();
    long id = kit.schedule().freshId();
    int length = product.resultShape(leftLayout.shape(), rightLayout.shape()).numel();
    Arguments arguments = describe(id, left, leftLayout, right, rightLayout);
    describe(product, arguments);
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          product.addTo(
              out,
              RingKernels.best(),
              left.opened().words(),
              leftLayout,
              rightShare.words(),
              rightLayout);
          long[] mask = kit.mask(left.mask()).take(left.opened().length());
          negate(mask, mask.length);
          product.addTo(
              out, RingKernels.best(), mask, leftLayout, right.opened().words(), rightLayout);
          // Last, so that the dealer computes its product while this party computes its own.
          Exchange.mix(out, kit.dealt(id), 1, Addition.RING);
          return out;
        };
    Request request = Gadget.PRODUCT.request(arguments, length);
    return kit.shared(
        kit.schedule().compute(length, request, work, left.opened(), right.opened(), rightShare));
  }

  static void dealBilinear(Dealing dealing, Arguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    long[] left = dealing.mask(in.mask()).takeInChunks(in.length());
    Layout leftLayout = in.layout();
    long[] right = dealing.mask(in.mask()).takeInChunks(in.length());
    Layout rightLayout = in.layout();
    Bilinear product = readProduct(in);
    long[] result = new long[product.resultShape(leftLayout.shape(), rightLayout.shape()).numel()];
    product.addTo(result, RingKernels.best(), left, leftLayout, right, rightLayout);
    out.shareAll(result);
  }

  private static WordSource view(WordSource mask, int length, Layout layout) {
    return layout.isWhole(length) ? mask : layout.reader(mask.takeInChunks(length));
  }

  private static Arguments describe(
      long id, Masked left, Layout leftLayout, Masked right, Layout rightLayout) {
    Arguments arguments = new Arguments().add(id);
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

  private static void addProducts(long[] sum, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      sum[i] += a[i] * b[i];
    }
  }

  private static void negate(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = -words[i];
    }
  }
}
