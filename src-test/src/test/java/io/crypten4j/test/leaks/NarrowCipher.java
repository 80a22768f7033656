package io.crypten4j.test.leaks;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.CipherSpi;
import javax.crypto.ShortBufferException;

/**
 * A faulty AES in counter mode, which clears the high bytes of each word. It is never installed.
 */
final class NarrowCipher extends CipherSpi {
  private static final String NAME = "AES/CTR/NoPadding";

  private final Cipher sound;
  private final int keptBytes;

  private NarrowCipher(Cipher sound, int keptBytes) {
    this.sound = sound;
    this.keptBytes = keptBytes;
  }

  static Cipher keeping(int bytes) {
    try {
      return Cipher.getInstance(
          NAME, new Source(new NarrowCipher(Cipher.getInstance(NAME), bytes)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Source extends Provider {
    private static final long serialVersionUID = 1L;

    Source(NarrowCipher cipher) {
      super("narrow", "1", "a planted fault");
      putService(
          new Service(this, "Cipher", NAME, NarrowCipher.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameter) {
              return cipher;
            }
          });
    }
  }

  @Override
  protected void engineInit(int mode, Key key, AlgorithmParameterSpec spec, SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    sound.init(mode, key, spec);
  }

  @Override
  protected void engineInit(int mode, Key key, SecureRandom random) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void engineInit(
      int mode, Key key, AlgorithmParameters parameters, SecureRandom random) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected int engineUpdate(byte[] in, int from, int length, byte[] out, int to)
      throws ShortBufferException {
    int written = sound.update(in, from, length, out, to);
    for (int word = to; word < to + written; word += Long.BYTES) {
      Arrays.fill(out, word + keptBytes, word + Long.BYTES, (byte) 0);
    }
    return written;
  }

  @Override
  protected byte[] engineUpdate(byte[] in, int from, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected byte[] engineDoFinal(byte[] in, int from, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected int engineDoFinal(byte[] in, int from, int length, byte[] out, int to) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected void engineSetMode(String mode) {}

  @Override
  protected void engineSetPadding(String padding) {}

  @Override
  protected int engineGetBlockSize() {
    return sound.getBlockSize();
  }

  @Override
  protected int engineGetOutputSize(int length) {
    return length;
  }

  @Override
  protected byte[] engineGetIV() {
    return sound.getIV();
  }

  @Override
  protected AlgorithmParameters engineGetParameters() {
    return sound.getParameters();
  }
}
