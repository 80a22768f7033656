package io.crypten4j.federated.averaging;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.crypten4j.comm.internal.FileDraft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * What a server must remember across a restart: a line with the version, the server's name and job
 * as text, a protobuf message, and a CRC-32 of all that. A write replaces the file atomically.
 */
final class StateFile {
  private static final byte[] VERSION =
      "crypten4j averaging state 1\n".getBytes(StandardCharsets.UTF_8);

  private final Path file;
  private final byte[] owner;

  StateFile(Path file, String server, Plan plan) {
    this.file = file.toAbsolutePath();
    owner = (server + "\n" + plan.job() + "\n").getBytes(StandardCharsets.UTF_8);
  }

  <M> Optional<M> read(Parser<M> parser) {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    try {
      byte[] bytes = Files.readAllBytes(file);
      int end = bytes.length - Integer.BYTES;
      if (!holds(bytes, 0, VERSION)) {
        throw new IllegalArgumentException(
            file + " is not an averaging state file of version 1, which this release reads");
      }
      if (ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
        throw new IllegalArgumentException(file + " is damaged");
      }
      if (!holds(bytes, VERSION.length, owner)) {
        throw new IllegalArgumentException(file + " belongs to another server or another plan");
      }
      int start = VERSION.length + owner.length;
      return Optional.of(parser.parseFrom(bytes, start, end - start));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file + ": " + e, e);
    }
  }

  void write(MessageLite state) {
    int end = VERSION.length + owner.length + state.getSerializedSize();
    ByteBuffer bytes = ByteBuffer.allocate(end + Integer.BYTES);
    bytes.put(VERSION).put(owner).put(state.toByteArray());
    bytes.putInt(checksum(bytes.array(), end));
    try {
      Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
      FileDraft.writePrivate(file, out -> out.write(bytes.array()));
      // Unlike other files, this one must not count as written unless it outlasts a power cut.
      FileDraft.syncFolder(folder);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file + ": " + e, e);
    }
  }

  private static boolean holds(byte[] bytes, int start, byte[] part) {
    int end = start + part.length;
    return end + Integer.BYTES <= bytes.length
        && Arrays.equals(bytes, start, end, part, 0, part.length);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
