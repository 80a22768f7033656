package io.crypten4j.core.audit;

import io.crypten4j.comm.spi.FileErrors;
import io.crypten4j.comm.spi.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import javax.crypto.Mac;

/** A key of HMAC-SHA-256. Each record has its own, which can be shown without the others'. */
final class RecordKey {

  private final byte[] bytes;

  RecordKey(byte[] bytes) {
    this.bytes = bytes;
  }

  String hex() {
    return HexFormat.of().formatHex(bytes);
  }

  String fingerprint() {
    return Sha256.hex(bytes);
  }

  RecordKey derive(byte[] label) {
    return new RecordKey(Sha256.keyed(bytes).doFinal(label));
  }

  String hash(byte[] content) {
    return HexFormat.of().formatHex(Sha256.keyed(bytes).doFinal(content));
  }

  String hash(Path file) {
    Mac mac = Sha256.keyed(bytes);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] buffer = new byte[1 << 16];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        mac.update(buffer, 0, read);
      }
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
    return HexFormat.of().formatHex(mac.doFinal());
  }
}
