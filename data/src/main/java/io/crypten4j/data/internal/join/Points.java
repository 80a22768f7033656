package io.crypten4j.data.internal.join;

import static io.crypten4j.crypto.spi.Curve25519.POINT_BYTES;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.crypto.spi.Curve25519;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Many points of the curve, end to end, multiplied on all cores. */
final class Points {
  private static final byte[] NO_CONTEXT = {};

  private Points() {}

  /** Each id's point, times the scalar. */
  static byte[] of(byte[] scalar, List<String> ids) {
    byte[] points = new byte[ids.size() * POINT_BYTES];
    IntPredicate valid =
        i -> {
          byte[] point = Curve25519.pointOf(JoinHash.POINT.of(NO_CONTEXT, ids.get(i)));
          return Curve25519.multiply(scalar, point, 0, points, i);
        };
    if (!IntStream.range(0, ids.size()).parallel().allMatch(valid)) {
      throw new IllegalStateException("an id's hash is a point of small order");
    }
    return points;
  }

  /** Refuses a point on the twist or of small order. */
  static byte[] multiply(byte[] scalar, byte[] points, Party sender) {
    byte[] products = new byte[points.length];
    IntPredicate valid =
        i -> Curve25519.isOnCurve(points, i) && Curve25519.multiply(scalar, points, i, products, i);
    if (!IntStream.range(0, points.length / POINT_BYTES).parallel().allMatch(valid)) {
      throw new PeerException(
          sender.name(), sender.name() + " sent an invalid point in the private join");
    }
    return products;
  }
}
