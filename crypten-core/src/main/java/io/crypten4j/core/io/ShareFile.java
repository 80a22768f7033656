package io.crypten4j.core.io;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.core.DType;
import io.crypten4j.core.internal.wire.SavedTensor;
import io.crypten4j.core.internal.wire.SharesHeader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The bytes of saved shares, as docs/formats.md lays them out. */
record ShareFile(SharesHeader header, Map<String, long[]> words) {
  private static final byte[] MAGIC = {'C', '4', 'J', 'S', 'H', 'A', 'R', 'E'};
  private static final int VERSION = 1;
  private static final int MAX_HEADER_BYTES = 64 << 20;
  private static final int MAX_SCALE = 62;

  /** Writes the words of all tensors, in the order of their names. */
  interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  static void write(SharesHeader header, Body body, OutputStream out) throws IOException {
    byte[] bytes = header.toByteArray();
    if (bytes.length > MAX_HEADER_BYTES) {
      throw new IllegalArgumentException(
          "save: names and metadata take " + bytes.length + " bytes; at most 64 MB are allowed");
    }
    MessageDigest digest = sha256();
    OutputStream summed = new DigestOutputStream(out, digest);
    summed.write(
        ByteBuffer.allocate(16)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(MAGIC)
            .putInt(VERSION)
            .putInt(bytes.length)
            .array());
    summed.write(bytes);
    summed.write(digest.digest());
    body.writeTo(summed);
    out.write(digest.digest());
    out.flush();
  }

  /** Reads a whole store, which must hold nothing else. */
  static ShareFile read(ShareStore store, boolean keepWords) {
    try (InputStream in = store.open()) {
      ShareFile file = read(in, store.name(), keepWords);
      if (in.read() >= 0) {
        throw damaged(store.name(), "it has bytes past its end");
      }
      return file;
    } catch (IOException e) {
      throw Failures.reading(store.name(), e);
    }
  }

  /** Reads one save, and no byte past its end. */
  static ShareFile read(InputStream in, String name, boolean keepWords) throws IOException {
    DigestInputStream summed = new DigestInputStream(in, sha256());
    SharesHeader header = readHeader(summed, name);
    Map<String, long[]> words = new HashMap<>();
    for (SavedTensor tensor : byName(header)) {
      int count = WireTypes.shape(name, tensor.getSizesList()).numel();
      if (keepWords) {
        words.put(
            tensor.getName(),
            Words.read(summed, count, Long.BYTES, ByteOrder.LITTLE_ENDIAN, ByteBuffer::getLong));
      } else {
        for (long left = (long) count * Long.BYTES; left > 0; left -= 8192) {
          Words.bytes(summed, (int) Math.min(left, 8192));
        }
      }
    }
    verify(summed, name);
    return new ShareFile(header, words);
  }

  private static SharesHeader readHeader(DigestInputStream in, String name) throws IOException {
    byte[] magic = in.readNBytes(MAGIC.length);
    if (!Arrays.equals(magic, Arrays.copyOf(MAGIC, magic.length))) {
      throw Failures.refused(name, "is not a file of saved shares");
    }
    int version = Words.bytes(in, 4).getInt();
    if (version != VERSION) {
      throw Failures.refused(
          name,
          "has format version "
              + Integer.toUnsignedString(version)
              + "; this release reads version "
              + VERSION);
    }
    int length = Words.bytes(in, 4).getInt();
    if (length < 0 || length > MAX_HEADER_BYTES) {
      throw damaged(name, "its header has an impossible length");
    }
    ByteBuffer bytes = Words.bytes(in, length);
    verify(in, name);
    SharesHeader header;
    try {
      header = SharesHeader.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw damaged(name, "its header is malformed");
    }
    Set<String> names = new HashSet<>();
    for (SavedTensor tensor : header.getTensorsList()) {
      int maxScale = WireTypes.dtype(name, tensor.getType()) == DType.REAL ? MAX_SCALE : 0;
      if (!names.add(tensor.getName()) || tensor.getScale() < 0 || tensor.getScale() > maxScale) {
        throw damaged(name, "its entry for '" + tensor.getName() + "' is malformed");
      }
    }
    return header;
  }

  private static void verify(DigestInputStream in, String name) throws IOException {
    byte[] actual = in.getMessageDigest().digest();
    if (!MessageDigest.isEqual(actual, Words.bytes(in, actual.length).array())) {
      throw damaged(name, "its checksum does not match");
    }
  }

  private static IllegalArgumentException damaged(String name, String sign) {
    return Failures.refused(name, "is damaged or was altered: " + sign);
  }

  static List<SavedTensor> byName(SharesHeader header) {
    return header.getTensorsList().stream()
        .sorted(Comparator.comparing(SavedTensor::getName))
        .toList();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  SaveInfo info() {
    return new SaveInfo(
        header.getId(),
        header.getParty(),
        header.getPartiesList(),
        header.getSimulated(),
        header.getMetadataMap());
  }
}
