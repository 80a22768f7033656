package io.crypten4j.core.io;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.format.Failures;
import io.crypten4j.core.spi.format.Words;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * NumPy's {@code .npy} files. Bad content is an {@link IllegalArgumentException}, and a failure to
 * read or write an {@link java.io.UncheckedIOException}. Streams are left open.
 */
public final class Npy {
  private Npy() {}

  /** Reads booleans, integers or floats of any width, order and byte order. */
  public static PlainTensor read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw Failures.reading(file.toString(), e);
    }
  }

  /** Reads one array, and no byte past its end. */
  public static PlainTensor read(InputStream in) {
    try {
      return read(in, "the stream");
    } catch (IOException e) {
      throw Failures.reading("the stream", e);
    }
  }

  private static Plain read(InputStream in, String name) throws IOException {
    NpyHeader header = NpyHeader.read(in, name, NpyType::parse);
    NpyType type = header.type();
    Shape shape = header.shape();
    long[] words =
        header.inRowMajorOrder(
            Words.read(in, shape.numel(), type.width(), type.order(), type::next));
    if (type.kind() == 'u') {
      requireSigned(name, shape, words);
    }
    return Plain.wrap(type.dtype(), shape, words);
  }

  static void requireSigned(String name, Shape shape, long[] unsigned) {
    for (int i = 0; i < unsigned.length; i++) {
      if (unsigned[i] < 0) {
        throw Failures.refused(
            name,
            "has a uint64 out of range at index "
                + Encoding.index(shape, i)
                + "; integers must be below 2^63");
      }
    }
  }

  /**
   * Writes {@code bool}, {@code int64} or {@code float64}. The file is replaced whole or not at
   * all, and only its owner may read it.
   */
  public static void write(PlainTensor tensor, Path file) {
    try {
      FileDraft.writePrivate(file, out -> encode(tensor, out));
    } catch (IOException e) {
      throw Failures.writing(file.toString(), e);
    }
  }

  /** Writes {@code bool}, {@code int64} or {@code float64}, and flushes. */
  public static void write(PlainTensor tensor, OutputStream out) {
    try {
      encode(tensor, out);
      out.flush();
    } catch (IOException e) {
      throw Failures.writing("the stream", e);
    }
  }

  private static void encode(PlainTensor tensor, OutputStream out) throws IOException {
    Plain plain = (Plain) Value.of(tensor);
    NpyHeader.write(plain.dtype(), plain.shape(), out);
    Words.write(plain, Words.width(plain.dtype()), out);
  }
}
