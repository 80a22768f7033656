package io.crypten4j.data.internal.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.Sha256;
import java.nio.ByteBuffer;

/** The independent hash functions of the private join. */
enum JoinHash {
  POINT,
  SECRET,
  SLOTS,
  BINS;

  /** SHA-256 of an id, after a context whose length is fixed for each function. */
  byte[] of(byte[] context, String id) {
    byte[] domain = ("crypten4j join 1 " + name() + "\n").getBytes(UTF_8);
    ByteBuffer input = ByteBuffer.allocate(domain.length + context.length + 2 * id.length());
    // As chars, since an encoder would make all malformed ids equal.
    input.put(domain).put(context).asCharBuffer().put(id);
    return Sha256.of(input.array());
  }
}
