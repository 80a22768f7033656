package io.crypten4j.crypto.spi;

import java.math.BigInteger;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.math.ec.rfc7748.X25519Field;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * Points as X25519's 32 bytes. Every scalar is a multiple of the cofactor, so a product lies in the
 * subgroup of prime order and tells nothing of the point's small component.
 */
public final class Curve25519 {
  public static final int POINT_BYTES = X25519.POINT_SIZE;

  private static final int A = 486662;
  private static final BigInteger ORDER =
      BigInteger.TWO.pow(252).add(new BigInteger("27742317777372353535851937790883648493"));
  private static final BigInteger SMALLEST_SCALAR = BigInteger.TWO.pow(254);
  private static final BigInteger INVERSE_COFACTOR = BigInteger.valueOf(8).modInverse(ORDER);

  private Curve25519() {}

  public static byte[] freshScalar(SecureRandom random) {
    byte[] scalar = new byte[X25519.SCALAR_SIZE];
    X25519.generatePrivateKey(random, scalar);
    return scalar;
  }

  /** The scalar that undoes a multiplication by {@code removed} and does one by {@code applied}. */
  public static byte[] quotient(byte[] applied, byte[] removed) {
    BigInteger wanted = number(applied).multiply(number(removed).modInverse(ORDER));
    // X25519 takes only 2^254 + 8t for t below 2^251, but it ignores a point's sign.
    for (BigInteger signed : new BigInteger[] {wanted, wanted.negate()}) {
      BigInteger t = signed.subtract(SMALLEST_SCALAR).multiply(INVERSE_COFACTOR).mod(ORDER);
      if (t.bitLength() <= 251) {
        return Arrays.reverse(
            BigIntegers.asUnsignedByteArray(
                X25519.SCALAR_SIZE, SMALLEST_SCALAR.add(t.shiftLeft(3))));
      }
    }
    throw new IllegalStateException("drew one of the 1 in 2^125 unusable keys; run again");
  }

  /**
   * Elligator 2. A hash used directly as a point would lie on the twist half the time, which
   * survives blinding and would disclose a bit of every id.
   */
  public static byte[] pointOf(byte[] hash) {
    int[] u = X25519Field.create();
    X25519Field.decode255(hash, u);
    X25519Field.sqr(u, u);
    X25519Field.mul(u, 2, u);
    X25519Field.addOne(u);
    X25519Field.inv(u, u);
    X25519Field.mul(u, A, u);
    int[] other = u.clone();
    other[0] -= A;
    X25519Field.carry(other);
    X25519Field.negate(u, u);
    X25519Field.cmov(isOnCurve(u) ? 0 : -1, other, 0, u, 0);
    X25519Field.normalize(u);
    byte[] point = new byte[POINT_BYTES];
    X25519Field.encode(u, point);
    return point;
  }

  /** False for a point of the twist. */
  public static boolean isOnCurve(byte[] points, int index) {
    int[] u = X25519Field.create();
    X25519Field.decode255(points, index * POINT_BYTES, u, 0);
    return isOnCurve(u);
  }

  /** Writes the product, and returns false if the point was of small order. */
  public static boolean multiply(byte[] scalar, byte[] points, int index, byte[] products, int to) {
    return X25519.calculateAgreement(
        scalar, 0, points, index * POINT_BYTES, products, to * POINT_BYTES);
  }

  /** Whether u^3 + A u^2 + u is a square. */
  private static boolean isOnCurve(int[] u) {
    int[] value = u.clone();
    value[0] += A;
    X25519Field.carry(value);
    X25519Field.mul(value, u, value);
    X25519Field.addOne(value);
    X25519Field.mul(value, u, value);
    int[] one = X25519Field.create();
    X25519Field.one(one);
    return X25519Field.sqrtRatioVar(value, one, X25519Field.create());
  }

  private static BigInteger number(byte[] scalar) {
    return new BigInteger(1, Arrays.reverse(scalar));
  }
}
