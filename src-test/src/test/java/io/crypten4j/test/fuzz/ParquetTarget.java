package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Parquet files. An input has the length of the pages in place of the first mark, and no trailer,
 * so that the footer may grow and shrink. An edit writes a large number over some bytes.
 */
final class ParquetTarget extends SampleTarget {
  private static final byte[] MARK = "PAR1".getBytes(US_ASCII);
  private static final int TRAILER = 8;

  private final Path file;

  ParquetTarget(Path folder) throws IOException {
    super(samples());
    file = folder.resolve("table.parquet");
  }

  private static List<byte[]> samples() throws IOException {
    List<byte[]> files = new ArrayList<>(Inputs.matching("fuzz", "*.parquet"));
    files.addAll(
        Inputs.matching(
            "../../../../data/src/test/resources/tables", "{snappy,gzip,zstd,indexed}.parquet"));
    return files.stream().map(ParquetTarget::input).toList();
  }

  private static byte[] input(byte[] file) {
    int end = file.length - TRAILER;
    int footer = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    return ByteBuffer.wrap(Arrays.copyOf(file, end)).putInt(end - footer).array();
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) {
    byte[] edited = bytes.clone();
    int at = random.nextInt(MARK.length, bytes.length - Long.BYTES);
    // Thrift and the encodings write seven bits a byte, and set the eighth if more follow.
    int last = at + random.nextInt(5);
    Arrays.fill(edited, at, last, (byte) -2);
    edited[last] = (byte) random.nextInt(1 << random.nextInt(1, 8));
    return edited;
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    if (bytes.length < MARK.length) {
      return false;
    }
    ByteBuffer whole = ByteBuffer.allocate(bytes.length + TRAILER).order(ByteOrder.LITTLE_ENDIAN);
    whole.put(bytes).putInt(bytes.length - ByteBuffer.wrap(bytes).getInt()).put(MARK).put(0, MARK);
    return Tables.reads(Inputs.write(file, whole.array()));
  }
}
