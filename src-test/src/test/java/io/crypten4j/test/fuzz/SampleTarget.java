package io.crypten4j.test.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A target whose format few changes of bytes would leave intact, so that the fuzzer also edits
 * samples part by part. The first byte of an input picks the sample. If it is even, the rest takes
 * the sample's place. If it is odd, each four bytes that are not all zero seed one edit.
 */
public abstract class SampleTarget implements Target {
  private static final int MOST_EDITS = 6;
  private static final int LONGEST_SEED = 2048;

  private final List<byte[]> samples;

  protected SampleTarget(List<byte[]> samples) {
    Checks.require(samples.size() <= 128, "half a byte's values can name each sample");
    this.samples = samples;
  }

  /** The bytes with one of their parts changed. */
  protected abstract byte[] edited(int sample, byte[] bytes, SplittableRandom random)
      throws IOException;

  /** Whether the parser takes these bytes in place of that sample. */
  protected abstract boolean reads(int sample, byte[] bytes) throws IOException;

  @Override
  public final List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < samples.size(); i++) {
      byte[] sample = samples.get(i);
      seeds.add(ByteBuffer.allocate(1 + 2 * Integer.BYTES).put((byte) (2 * i + 1)).array());
      if (sample.length <= LONGEST_SEED) {
        seeds.add(ByteBuffer.allocate(1 + sample.length).put((byte) (2 * i)).put(sample).array());
      }
    }
    return seeds;
  }

  @Override
  public final boolean accepts(byte[] input) throws IOException {
    if (input.length == 0) {
      return false;
    }
    int sample = Byte.toUnsignedInt(input[0]) / 2 % samples.size();
    if (input[0] % 2 == 0) {
      return reads(sample, Arrays.copyOfRange(input, 1, input.length));
    }
    byte[] bytes = samples.get(sample);
    ByteBuffer edits =
        ByteBuffer.wrap(input, 1, Math.min(input.length - 1, MOST_EDITS * Integer.BYTES));
    while (edits.remaining() >= Integer.BYTES) {
      int edit = edits.getInt();
      bytes = edit == 0 ? bytes : edited(sample, bytes, new SplittableRandom(edit));
    }
    return reads(sample, bytes);
  }
}
