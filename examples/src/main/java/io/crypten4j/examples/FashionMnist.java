package io.crypten4j.examples;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * Reads Fashion-MNIST (Zalando Research, MIT licence) from its four gzipped IDX files.
 *
 * @param part {@code train} or {@code t10k}
 * @param limit the most rows to read
 */
record FashionMnist(Path folder, String part, int limit) {
  /** Where Debian's package {@code dataset-fashion-mnist} puts the files. */
  static final Path DEBIAN_FOLDER = Path.of("/usr/share/datasets/fashion-mnist");

  private static final int PIXELS = 28 * 28;

  /** One row of 784 pixels for each image, from 0 to 1. */
  PlainTensor images() {
    byte[] bytes = read("images-idx3", 3, PIXELS);
    float[] pixels = new float[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      pixels[i] = Byte.toUnsignedInt(bytes[i]) / 255f;
    }
    return PlainTensor.of(pixels, Shape.of(bytes.length / PIXELS, PIXELS));
  }

  /** Each image's class, from 0 to 9. */
  PlainTensor labels() {
    byte[] bytes = read("labels-idx1", 1, 1);
    return PlainTensor.ofLongs(IntStream.range(0, bytes.length).mapToLong(i -> bytes[i]).toArray());
  }

  private byte[] read(String kind, int dimensions, int bytesPerRow) {
    Path file = folder.resolve(part + "-" + kind + "-ubyte.gz");
    try (DataInputStream in =
        new DataInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
      if (in.readInt() != 0x800 + dimensions) {
        throw new IOException("it is not an IDX file of bytes in " + dimensions + " dimensions");
      }
      byte[] bytes = new byte[Math.min(in.readInt(), limit) * bytesPerRow];
      in.skipNBytes((dimensions - 1L) * Integer.BYTES);
      in.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot read " + file + " (install dataset-fashion-mnist, or name another folder): " + e,
          e);
    }
  }
}
