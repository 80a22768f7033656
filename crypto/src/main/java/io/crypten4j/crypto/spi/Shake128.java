package io.crypten4j.crypto.spi;

import org.bouncycastle.crypto.digests.SHAKEDigest;

/** The hash of FIPS 202 whose output has any length. */
public final class Shake128 {
  private static final int SECURITY_BITS = 128;

  private Shake128() {}

  public static byte[] of(byte[] input, int outputBytes) {
    SHAKEDigest shake = new SHAKEDigest(SECURITY_BITS);
    shake.update(input, 0, input.length);
    byte[] output = new byte[outputBytes];
    shake.doFinal(output, 0, outputBytes);
    return output;
  }
}
