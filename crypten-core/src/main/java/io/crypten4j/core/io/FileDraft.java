package io.crypten4j.core.io;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** A file that only its owner can read, written beside its target and then renamed over it. */
final class FileDraft implements ShareStore.Draft {
  private final Path target;
  private final Path temporary;
  private final FileChannel channel;
  private final OutputStream out;
  private boolean committed;

  FileDraft(Path file, String id) throws IOException {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file");
    }
    target = exists ? file.toRealPath() : file.toAbsolutePath();
    // The parties of a save have one id, so two that chose the same file collide here, in time.
    temporary = target.resolveSibling("." + target.getFileName() + "." + id + ".tmp");
    channel = create(temporary);
    out = new BufferedOutputStream(Channels.newOutputStream(channel));
  }

  private static FileChannel create(Path file) throws IOException {
    Set<StandardOpenOption> options =
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      return file.getFileSystem().supportedFileAttributeViews().contains("posix")
          ? FileChannel.open(
              file,
              options,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          : FileChannel.open(file, options);
    } catch (FileAlreadyExistsException e) {
      throw new IOException("another party is saving to it; each needs a file of its own", e);
    }
  }

  @Override
  public OutputStream out() {
    return out;
  }

  @Override
  public void prepare() throws IOException {
    out.flush();
    channel.force(true);
    channel.close();
  }

  @Override
  public void commit() throws IOException {
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    committed = true;
    try (FileChannel folder = FileChannel.open(Objects.requireNonNull(target.getParent()))) {
      folder.force(true);
    } catch (IOException e) {
      LoggerFactory.getLogger(FileDraft.class)
          .debug("this system cannot sync the folder of {}", target, e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      if (!committed) {
        Files.deleteIfExists(temporary);
      }
    }
  }
}
