package io.crypten4j.federated.averaging;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.crypten4j.comm.spi.FileDraft;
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
  private final Path file;
  private final String server;
  private final Plan plan;

  StateFile(Path file, String server, Plan plan) {
    this.file = file.toAbsolutePath();
    this.server = server;
    this.plan = plan;
  }

  <M> Optional<M> read(Parser<M> parser) {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    try {
      byte[] bytes = Files.readAllBytes(file);
      int end = bytes.length - Integer.BYTES;
      int version = startsWith(bytes, firstLine(1)) ? 1 : Plan.VERSION;
      if (!startsWith(bytes, firstLine(version))) {
        throw new IllegalArgumentException(
            file + " is not an averaging state file of version 1 or 2, which this release reads");
      }
      if (ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end)) {
        throw damaged();
      }
      if (!startsWith(bytes, header(version))) {
        throw new IllegalArgumentException(file + " belongs to another server or another plan");
      }
      int start = utf8(header(version)).length;
      return Optional.of(parser.parseFrom(bytes, start, end - start));
    } catch (InvalidProtocolBufferException e) {
      throw damaged();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file + ": " + e, e);
    }
  }

  IllegalArgumentException damaged() {
    return new IllegalArgumentException(file + " is damaged");
  }

  void write(MessageLite state) {
    byte[] header = utf8(header(Plan.VERSION));
    int end = header.length + state.getSerializedSize();
    ByteBuffer bytes = ByteBuffer.allocate(end + Integer.BYTES);
    bytes.put(header).put(state.toByteArray());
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

  private static String firstLine(int version) {
    return "crypten4j averaging state " + version + "\n";
  }

  private String header(int version) {
    return firstLine(version) + server + "\n" + plan.job(version) + "\n";
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static boolean startsWith(byte[] bytes, String text) {
    byte[] part = utf8(text);
    return part.length + Integer.BYTES <= bytes.length
        && Arrays.equals(bytes, 0, part.length, part, 0, part.length);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
