package io.crypten4j.federated.internal.quota;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a {@link QuotaBook} is kept. The file is read for each use and changed under a lock, so an
 * operator's command can change it while the server runs.
 */
public final class QuotaStore {
  private static final Logger LOG = LoggerFactory.getLogger(QuotaStore.class);
  private static final int MAX_BYTES = 64 << 20;
  private static final int LOCK_TRIES = 1000;
  private static final long LOCK_PAUSE_NANOS = 10_000_000;

  /** A file's lock is the whole process's, and closing any channel to it would release it. */
  private static final Object IN_THIS_JVM = new Object();

  private final @Nullable Path file;

  /** Stands in for a file that has gone, so that its loss refills nothing. */
  private byte[] last = new QuotaBook().toBytes();

  private QuotaStore(@Nullable Path file) {
    this.file = file;
  }

  public static QuotaStore inMemory() {
    return new QuotaStore(null);
  }

  /** Refuses a file that is damaged or cannot be written, and makes one that is missing. */
  public static QuotaStore openOrCreate(Path file) {
    boolean fresh = Files.notExists(file);
    QuotaStore store = new QuotaStore(file.toAbsolutePath());
    store.update(book -> {});
    if (fresh) {
      LOG.info("{} is new, so every client starts with its full quota", file);
    }
    return store;
  }

  public static QuotaStore open(Path file) {
    if (Files.notExists(file)) {
      throw new IllegalArgumentException(
          file + " does not exist; the owner's server makes it as it starts");
    }
    return new QuotaStore(file.toAbsolutePath());
  }

  public synchronized QuotaBook read() {
    if (file == null) {
      return QuotaBook.parse(last, "the count");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES);
    } catch (NoSuchFileException e) {
      bytes = last;
    } catch (IOException e) {
      throw FileErrors.cannot("read the quota file", file, e);
    }
    QuotaBook book = QuotaBook.parse(bytes, file.toString());
    last = bytes;
    return book;
  }

  public void setLimit(String client, long rows) {
    update(book -> book.setLimit(client, rows));
  }

  /** Returns once the change would outlast a power cut. */
  @SuppressWarnings("try")
  public synchronized void update(Consumer<QuotaBook> change) {
    try {
      if (file == null) {
        apply(change);
        return;
      }
      FileDraft.createFolders(Objects.requireNonNull(file.getParent()));
      synchronized (IN_THIS_JVM) {
        Path real = Files.exists(file) ? file.toRealPath() : file;
        try (FileChannel gate = FileChannel.open(Path.of(real + ".lock"), CREATE, WRITE);
            FileLock lock = lock(gate)) {
          apply(change);
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannot("write the quota file", Objects.requireNonNull(file), e);
    }
  }

  private void apply(Consumer<QuotaBook> change) throws IOException {
    QuotaBook book = read();
    change.accept(book);
    byte[] bytes = book.toBytes();
    if (file != null) {
      FileDraft.writePrivate(file, out -> out.write(bytes));
    }
    last = bytes;
  }

  private static FileLock lock(FileChannel gate) throws IOException {
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
      FileLock lock = gate.tryLock();
      if (lock != null) {
        return lock;
      }
      LockSupport.parkNanos(LOCK_PAUSE_NANOS);
    }
    throw new IOException("another process keeps it locked");
  }
}
