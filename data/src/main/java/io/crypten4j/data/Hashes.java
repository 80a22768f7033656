package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** SHA-256 of private content. Such content can be guessed, so its hash is private too. */
final class Hashes {
  private Hashes() {}

  /** A table's cells hold no line breaks, so no two lists give the same bytes. */
  static byte[] ofCells(List<String> cells) {
    MessageDigest digest = sha256();
    cells.forEach(cell -> digest.update((cell + "\n").getBytes(UTF_8)));
    return digest.digest();
  }

  /** Of the names and cells, so that line ends and encoding do not count. */
  static String of(Table table) {
    MessageDigest digest = sha256();
    digest.update(ofCells(table.columns()));
    table.columns().forEach(column -> digest.update(ofCells(table.text(column))));
    return HexFormat.of().formatHex(digest.digest());
  }

  static String of(Path file) {
    try {
      return HexFormat.of().formatHex(sha256().digest(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw DataException.cannot("read", file, e);
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
