package io.crypten4j.data.internal.join;

import static io.crypten4j.crypto.spi.Curve25519.POINT_BYTES;

import io.crypten4j.crypto.spi.Shake128;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The one-time pads of some tokens, which follow from their points times one owner's key. */
final class TokenPads {
  private static final int SECRET_BYTES = 16;

  private final List<String> tokens;
  private final byte[] secrets;

  TokenPads(List<String> tokens) {
    this.tokens = tokens;
    this.secrets = new byte[tokens.size() * SECRET_BYTES];
  }

  /** Takes the keyed points of the tokens from {@code first} on. */
  void take(int first, byte[] points) {
    for (int i = 0; i < points.length / POINT_BYTES; i++) {
      byte[] point = Arrays.copyOfRange(points, i * POINT_BYTES, (i + 1) * POINT_BYTES);
      byte[] secret = JoinHash.SECRET.of(point, tokens.get(first + i));
      System.arraycopy(secret, 0, secrets, (first + i) * SECRET_BYTES, SECRET_BYTES);
    }
  }

  /** Encrypts or decrypts a piece, which has a row for each token. No two pieces share a pad. */
  void xor(long[] values, Piece piece) {
    IntStream.range(0, tokens.size())
        .parallel()
        .forEach(
            token -> {
              ByteBuffer pad = pad(token, piece);
              for (int word = 0; word < piece.width(); word++) {
                values[token * piece.width() + word] ^= pad.getLong();
              }
            });
  }

  private ByteBuffer pad(int token, Piece piece) {
    ByteBuffer seed = ByteBuffer.allocate(SECRET_BYTES + Integer.BYTES);
    seed.put(secrets, token * SECRET_BYTES, SECRET_BYTES).putInt(piece.first());
    return ByteBuffer.wrap(Shake128.of(seed.array(), piece.width() * Long.BYTES));
  }
}
