package io.crypten4j.nn.onnx.internal.ml.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Texts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Texts as integers: a hash where they are only compared, and their bytes where they are given out.
 */
public final class TextWords {
  /** Every hash is below this, and none is negative. */
  public static final long HASHES = 1L << 61;

  private TextWords() {}

  /** The first 61 bits of the SHA-256 of its UTF-8. */
  public static long hash(String text) {
    return ByteBuffer.wrap(Sha256.of(text.getBytes(UTF_8))).getLong() >>> 3;
  }

  public static PlainTensor hashes(Texts texts) {
    return PlainTensor.of(
        texts.values().stream().mapToLong(TextWords::hash).toArray(), texts.shape());
  }

  /** How many words hold the text. */
  public static int length(String text) {
    return (text.getBytes(UTF_8).length + Long.BYTES - 1) / Long.BYTES;
  }

  /** Its UTF-8, filled up with zeros to so many little-endian words. */
  public static long[] spell(String text, int length) {
    long[] words = new long[length];
    ByteBuffer.wrap(Arrays.copyOf(text.getBytes(UTF_8), length * Long.BYTES))
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(words);
    return words;
  }

  /** The texts that are spelt along the last dimension. */
  public static Texts read(PlainTensor spelt) {
    int[] sizes = spelt.shape().toArray();
    if (spelt.dtype() != DType.INT || sizes.length == 0 || sizes[sizes.length - 1] == 0) {
      throw new IllegalArgumentException(spelt + " is no output of texts");
    }
    int length = sizes[sizes.length - 1];
    long[] words = spelt.toLongs();
    List<String> texts = new ArrayList<>();
    ByteBuffer bytes = ByteBuffer.allocate(length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < words.length; at += length) {
      bytes.asLongBuffer().put(words, at, length);
      int end = bytes.capacity();
      while (end > 0 && bytes.get(end - 1) == 0) {
        end--;
      }
      texts.add(new String(bytes.array(), 0, end, UTF_8));
    }
    return new Texts(Shape.of(Arrays.copyOf(sizes, sizes.length - 1)), texts);
  }
}
