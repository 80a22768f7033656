package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.ring.ConvGeometry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The arguments of a request, as a list of numbers: ids, sizes and an operation's own constants.
 */
public final class RequestArguments {
  private static final int MATRIX_PRODUCT = -1;

  /** In place of a stream's number, which is never 0. */
  private static final long JOINED = 0;

  private long[] words = new long[16];
  private int size;
  private final BitSet ids = new BitSet();

  public RequestArguments add(long... values) {
    if (size + values.length > words.length) {
      words = Arrays.copyOf(words, 2 * (size + values.length));
    }
    System.arraycopy(values, 0, words, size, values.length);
    size += values.length;
    return this;
  }

  /** Adds the numbers of streams, which change from one run of a program to the next. */
  public RequestArguments ids(long... numbers) {
    ids.set(size, size + numbers.length);
    return add(numbers);
  }

  public Request request(int kind, long answerWords) {
    return new Request(kind, toArray(), answerWords, ids);
  }

  public RequestArguments add(Mask mask) {
    if (mask instanceof Mask.Joined joined) {
      add(JOINED, joined.blocks(), joined.pieces().size());
      joined
          .pieces()
          .forEach(
              piece ->
                  add(piece.mask()).add(piece.length(), piece.view().offset()).add(piece.view()));
      return this;
    }
    if (mask instanceof Mask.Owned owned) {
      return ids(owned.id()).add(~owned.party());
    }
    return mask instanceof Mask.Difference both
        ? ids(both.id(), both.minusId())
        : ids(((Mask.Fresh) mask).id()).add(0);
  }

  public RequestArguments add(Layout layout) {
    return addList(layout.shape().toArray()).addList(layout.strides());
  }

  @SuppressWarnings("EnumOrdinal")
  public RequestArguments add(Bilinear product) {
    if (!(product instanceof Bilinear.Convolution convolution)) {
      return add(MATRIX_PRODUCT);
    }
    ConvGeometry g = convolution.geometry();
    add(convolution.unknown().ordinal(), g.batch(), g.inChannels(), g.outChannels(), g.groups());
    addList(g.input()).addList(g.kernel()).addList(g.output());
    return addList(g.stride()).addList(g.padding()).addList(g.dilation());
  }

  private RequestArguments addList(int[] values) {
    add(values.length);
    for (int value : values) {
      add(value);
    }
    return this;
  }

  public long[] toArray() {
    return Arrays.copyOf(words, size);
  }

  /** Reads the arguments back, in the order in which they were added. */
  public static final class Reader {
    private final long[] words;
    private int at;

    public Reader(long[] words) {
      this.words = words;
    }

    public long word() {
      if (at == words.length) {
        throw new IllegalArgumentException("a request has too few arguments");
      }
      return words[at++];
    }

    public int integer() {
      return Math.toIntExact(word());
    }

    public int integer(int min, int max) {
      long value = word();
      if (value < min || value > max) {
        throw new IllegalArgumentException(
            "a request has " + value + " where " + min + " to " + max + " is allowed");
      }
      return (int) value;
    }

    public int length() {
      return integer(0, Integer.MAX_VALUE);
    }

    /** The number of items that follow, each of at least one word. */
    public int count() {
      return integer(0, words.length - at);
    }

    public Mask mask() {
      return mask(Mask.Joined.MAX_DEPTH);
    }

    private Mask mask(int depthLeft) {
      long id = word();
      if (id != JOINED) {
        // Nothing more, a stream to subtract, or the complement of an owner's rank.
        long second = word();
        if (second < 0) {
          return new Mask.Owned(id, Math.toIntExact(~second));
        }
        return second == 0 ? new Mask.Fresh(id) : new Mask.Difference(id, second);
      }
      if (depthLeft == 0) {
        throw new IllegalArgumentException("a request has masks that are nested too deeply");
      }
      int blocks = length();
      List<Mask.Piece> pieces = new ArrayList<>();
      for (int left = count(); left > 0; left--) {
        Mask mask = mask(depthLeft - 1);
        int length = length();
        int offset = length();
        pieces.add(new Mask.Piece(mask, length, new Layout(Shape.of(list()), list(), offset)));
      }
      return new Mask.Joined(blocks, pieces);
    }

    public int[] list() {
      int[] values = new int[count()];
      Arrays.setAll(values, i -> integer());
      return values;
    }

    @SuppressWarnings("EnumOrdinal")
    public Bilinear product() {
      int kind = integer(MATRIX_PRODUCT, Bilinear.Unknown.values().length - 1);
      if (kind == MATRIX_PRODUCT) {
        return new Bilinear.MatrixProduct();
      }
      ConvGeometry geometry =
          new ConvGeometry(
              length(), length(), length(), length(), list(), list(), list(), list(), list(),
              list());
      return new Bilinear.Convolution(geometry, Bilinear.Unknown.values()[kind]);
    }

    public Layout layout() {
      return new Layout(Shape.of(list()), list(), 0);
    }
  }
}
