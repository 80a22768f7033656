package io.crypten4j.data.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** SHA-256 of private content. Such content can be guessed, so its plain hash is private too. */
public final class Hashes {

  private static final int KEY_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Hashes() {}

  /** A table's cells hold no line breaks, so no two lists give the same bytes. */
  public static byte[] ofCells(List<String> cells) {
    MessageDigest digest = Sha256.start();
    cells.forEach(cell -> digest.update((cell + "\n").getBytes(UTF_8)));
    return digest.digest();
  }

  public static String newKey() {
    byte[] key = new byte[KEY_BYTES];
    RANDOM.nextBytes(key);
    return HexFormat.of().formatHex(key);
  }

  /** HMAC-SHA-256. */
  public static byte[] keyed(String key, String text) {
    return Sha256.keyed(key.getBytes(UTF_8)).doFinal(text.getBytes(UTF_8));
  }

  public static String of(Path file) {
    try {
      return Sha256.hex(Files.readAllBytes(file));
    } catch (IOException e) {
      throw DataErrors.cannot("read", file, e);
    }
  }
}
