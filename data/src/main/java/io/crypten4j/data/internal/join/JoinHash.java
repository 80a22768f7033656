package io.crypten4j.data.internal.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.bouncycastle.crypto.digests.SHA256Digest;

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
    SHA256Digest digest = new SHA256Digest();
    digest.update(input.array(), 0, input.capacity());
    byte[] hash = new byte[digest.getDigestSize()];
    digest.doFinal(hash, 0);
    return hash;
  }
}
