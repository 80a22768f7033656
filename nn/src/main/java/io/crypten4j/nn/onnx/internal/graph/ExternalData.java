package io.crypten4j.nn.onnx.internal.graph;

import com.google.protobuf.UnsafeByteOperations;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tensors whose data is in other files, which must lie inside the model's folder. If the model is a
 * link, as in a cache of downloads, they may be links into the same folder.
 */
public final class ExternalData {
  private static final int EXTERNAL = 1;

  private final Path model;
  private final Map<Path, Long> bytesRead = new HashMap<>();

  /** For the model in this file. */
  public ExternalData(Path model) {
    this.model = model.toAbsolutePath();
  }

  /** The files that have been read. */
  public List<Path> files() {
    return bytesRead.keySet().stream().sorted().toList();
  }

  /** The tensor with its data inside it. */
  public TensorProto resolve(TensorProto tensor) {
    if (tensor.getDataLocation() != EXTERNAL) {
      return tensor;
    }
    Map<String, String> entries = new HashMap<>();
    tensor.getExternalDataList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    String location = entries.getOrDefault("location", "");
    String what = "the external data of '" + tensor.getName() + "', '" + location + "', ";
    long needed = ElementType.of(tensor.getDataType()).bytesOf(Tensors.shape(tensor).numel());
    try {
      Path root = Objects.requireNonNull(model.getParent()).toRealPath();
      Path named = root.resolve(location).normalize();
      // The first test keeps the file system from being asked about paths outside.
      if (Path.of(location).isAbsolute()
          || !named.startsWith(root)
          || !isAllowed(named.toRealPath(), root)) {
        throw new IllegalArgumentException(what + "is outside the model's folder");
      }
      if (!Files.isRegularFile(named)) {
        throw new IllegalArgumentException(what + "is not a file");
      }
      long offset = Long.parseLong(entries.getOrDefault("offset", "0"));
      long length = Long.parseLong(entries.getOrDefault("length", String.valueOf(needed)));
      if (offset < 0
          || length != needed
          || needed > Files.size(named) - offset
          || needed >= Integer.MAX_VALUE - 8) {
        throw new IllegalArgumentException(
            what
                + "does not hold the "
                + needed
                + " bytes that its shape needs at offset "
                + offset);
      }
      if (bytesRead.merge(named.toRealPath(), needed, Long::sum)
          > Constants.MAX_COPIES * Files.size(named)) {
        throw new IllegalArgumentException(
            what + "would be read more than " + Constants.MAX_COPIES + " times over");
      }
      byte[] bytes = new byte[(int) needed];
      try (RandomAccessFile file = new RandomAccessFile(named.toFile(), "r")) {
        file.seek(offset);
        file.readFully(bytes);
      }
      return tensor.toBuilder()
          .clearDataLocation()
          .clearExternalData()
          .setRawData(UnsafeByteOperations.unsafeWrap(bytes))
          .build();
    } catch (NumberFormatException | InvalidPathException e) {
      throw new IllegalArgumentException(what + "has a malformed location, offset or length", e);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          what + "cannot be read (" + e.getClass().getSimpleName() + ")", e);
    }
  }

  private boolean isAllowed(Path target, Path root) throws IOException {
    return target.startsWith(root)
        || Objects.equals(target.getParent(), model.toRealPath().getParent());
  }
}
