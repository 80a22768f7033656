package io.crypten4j.data.internal.join;

import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.text.Text;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/**
 * What one owner brings to a {@link HiddenJoin}: a key for each row, and its columns as ring words.
 */
final class OwnerRows {
  /** What all parties learn of it. */
  record Outline(int rows, int width, boolean real) {
    private static final int BYTES = 2 * Integer.BYTES + 1;

    static Outline reveal(JoinMessages messages, Party owner, Supplier<Outline> own) {
      ByteBuffer bytes =
          ByteBuffer.wrap(
              messages.bytes(
                  "an owner's numbers of rows and of columns",
                  owner,
                  BYTES,
                  () -> own.get().toBytes()));
      Outline outline = new Outline(bytes.getInt(), bytes.getInt(), bytes.get() != 0);
      if (outline.rows < 0 || outline.rows > PsiParty.MAX_IDS || outline.width < 0) {
        throw messages.malformed(owner);
      }
      return outline;
    }

    private byte[] toBytes() {
      return ByteBuffer.allocate(BYTES)
          .putInt(rows)
          .putInt(width)
          .put((byte) (real ? 1 : 0))
          .array();
    }
  }

  private final List<String> keys;
  private final Outline outline;
  private final long[] words;

  OwnerRows(Party owner, List<String> keys, PlainTensor columns) {
    PsiParty.requireUsable(owner, keys);
    Shape shape = columns.shape();
    if (shape.rank() != 2 || shape.size(0) != keys.size()) {
      throw new DataException(
          "the columns of %s have shape %s; expected a matrix with a row for each of its %s"
              .formatted(owner.name(), shape, Text.count(keys.size(), "id")));
    }
    this.keys = keys;
    outline = new Outline(keys.size(), shape.size(1), columns.dtype() == DType.REAL);
    try {
      words = Encoding.input(columns, owner);
    } catch (IllegalArgumentException outOfRange) {
      throw new DataException(String.valueOf(outOfRange.getMessage()));
    }
  }

  List<String> keys() {
    return keys;
  }

  Outline outline() {
    return outline;
  }

  long word(int row, int column) {
    return words[row * outline.width() + column];
  }
}
