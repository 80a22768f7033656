package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.internal.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;

/** SHA-256 of private content. Such content can be guessed, so its hash is private too. */
final class Hashes {
  private Hashes() {}

  /** A table's cells hold no line breaks, so no two lists give the same bytes. */
  static byte[] ofCells(List<String> cells) {
    MessageDigest digest = Sha256.start();
    cells.forEach(cell -> digest.update((cell + "\n").getBytes(UTF_8)));
    return digest.digest();
  }

  /** Of the names and cells, so that line ends and encoding do not count. */
  static String of(Table table) {
    MessageDigest digest = Sha256.start();
    digest.update(ofCells(table.columns()));
    table.columns().forEach(column -> digest.update(ofCells(table.text(column))));
    return HexFormat.of().formatHex(digest.digest());
  }

  static String of(Path file) {
    try {
      return Sha256.hex(Files.readAllBytes(file));
    } catch (IOException e) {
      throw DataException.cannot("read", file, e);
    }
  }
}
