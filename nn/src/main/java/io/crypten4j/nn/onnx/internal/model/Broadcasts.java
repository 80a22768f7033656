package io.crypten4j.nn.onnx.internal.model;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Plain;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** Discloses one party's plain tensor to all, to the bit and whatever its size. */
public final class Broadcasts {
  private static final int WORDS_PER_MESSAGE = 1 << 21;

  private Broadcasts() {}

  public static PlainTensor reveal(
      Party owner, Shape shape, DType dtype, Supplier<PlainTensor> values) {
    long[] words = new long[shape.numel()];
    for (int at = 0; at < words.length; at += WORDS_PER_MESSAGE) {
      int from = at;
      int count = Math.min(WORDS_PER_MESSAGE, words.length - at);
      byte[] message =
          Purpose.of(
              "a public model's weights",
              () ->
                  owner
                      .session()
                      .revealFrom(
                          owner,
                          () -> {
                            ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
                            bytes.asLongBuffer().put(((Plain) values.get()).words(), from, count);
                            return bytes.array();
                          }));
      if (message.length != count * Long.BYTES) {
        throw new PeerException(owner.name(), owner.name() + " sent a weight of the wrong size");
      }
      ByteBuffer.wrap(message).asLongBuffer().get(words, from, count);
    }
    return Plain.wrap(dtype, shape, words);
  }
}
