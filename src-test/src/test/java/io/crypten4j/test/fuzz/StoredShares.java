package io.crypten4j.test.fuzz;

import io.crypten4j.core.internal.wire.SavedTensor;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.core.spi.format.ShareFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A sample of saved shares, whose header can be replaced. */
record StoredShares(ShareFile file) {
  private static final int MOST_WORDS = 1 << 12;

  static StoredShares read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new StoredShares(ShareFile.read(in, file.toString(), true));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  SharesHeader header() {
    return file.header();
  }

  /**
   * The bytes of a file with right checksums, in which each tensor's words are cut or filled up to
   * fit.
   */
  byte[] with(SharesHeader header) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ShareFile.write(
        header,
        out -> {
          for (SavedTensor tensor : ShareFile.byName(header)) {
            double elements =
                tensor.getSizesList().stream()
                    .mapToDouble(size -> size)
                    .reduce(tensor.getLowScale() == 0 ? 1 : 2, (a, b) -> a * b);
            long[] words =
                Arrays.copyOf(
                    file.words().getOrDefault(tensor.getName(), new long[0]),
                    (int) Math.max(0, Math.min(MOST_WORDS, elements)));
            ByteBuffer body =
                ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            body.asLongBuffer().put(words);
            out.write(body.array());
          }
        },
        bytes);
    return bytes.toByteArray();
  }
}
