package io.crypten4j.crypto.spi;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECMultiplier;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;

/** A point of the curve P-256, whose group has prime order. */
public final class P256Point {
  public static final int BYTES = 65;

  private static final X9ECParameters CURVE = CustomNamedCurves.getByName("secp256r1");

  /** Unlike the default multiplier, its steps do not depend on the scalar. */
  private static final ECMultiplier COMB = new FixedPointCombMultiplier();

  public static final P256Point GENERATOR = new P256Point(CURVE.getG());

  private final ECPoint point;

  private P256Point(ECPoint point) {
    this.point = point.normalize();
  }

  public static BigInteger freshScalar(SecureRandom random) {
    return BigIntegers.createRandomInRange(
        BigInteger.ONE, CURVE.getN().subtract(BigInteger.ONE), random);
  }

  /** Throws an {@link IllegalArgumentException} unless the bytes are a point of the curve. */
  public static P256Point decode(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new IllegalArgumentException("a point has " + BYTES + " bytes, not " + bytes.length);
    }
    return new P256Point(CURVE.getCurve().decodePoint(bytes));
  }

  /** The uncompressed form of SEC 1. */
  public byte[] encode() {
    return point.getEncoded(false);
  }

  public P256Point times(BigInteger scalar) {
    return new P256Point(COMB.multiply(point, scalar));
  }

  public P256Point plus(P256Point other) {
    return new P256Point(point.add(other.point));
  }

  public P256Point minus(P256Point other) {
    return new P256Point(point.subtract(other.point));
  }
}
