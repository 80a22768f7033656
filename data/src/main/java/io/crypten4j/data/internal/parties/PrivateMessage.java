package io.crypten4j.data.internal.parties;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.files.JsonFile;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A value that one party sends to one other. */
public final class PrivateMessage {
  private static final int MIN_BYTES = 1024;

  private PrivateMessage() {}

  /**
   * Gives one party another's value. It travels as JSON in shared integers, since fixed point would
   * lose a mean of 1e12 or a deviation of 1e-9. The rest learn its size, up to a power of two.
   */
  public static <T> Optional<T> revealTo(
      Party recipient, Party owner, Class<T> type, Supplier<T> value) {
    if (recipient.rank() == owner.rank()) {
      return owner.isSelf() ? Optional.of(value.get()) : Optional.empty();
    }
    return Tensor.secret(owner, () -> pack(JsonFile.GSON.toJson(value.get())))
        .revealTo(recipient)
        .map(
            words ->
                JsonFile.parse(unpack(owner, words), type)
                    .orElseThrow(() -> Announced.malformed(owner)));
  }

  private static PlainTensor pack(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int size = Math.max(MIN_BYTES, 2 * Integer.highestOneBit(Integer.BYTES + bytes.length));
    ByteBuffer buffer = ByteBuffer.allocate(size).putInt(bytes.length).put(bytes);
    return PlainTensor.ofLongs(
        IntStream.range(0, size / Short.BYTES)
            .mapToLong(i -> buffer.getShort(i * Short.BYTES))
            .toArray());
  }

  private static String unpack(Party owner, PlainTensor packed) {
    long[] words = packed.toLongs();
    ByteBuffer buffer = ByteBuffer.allocate(words.length * Short.BYTES);
    for (long word : words) {
      buffer.putShort((short) word);
    }
    int length = buffer.flip().remaining() < Integer.BYTES ? -1 : buffer.getInt();
    if (length < 0 || length > buffer.remaining()) {
      throw Announced.malformed(owner);
    }
    byte[] bytes = new byte[length];
    buffer.get(bytes);
    return new String(bytes, UTF_8);
  }
}
