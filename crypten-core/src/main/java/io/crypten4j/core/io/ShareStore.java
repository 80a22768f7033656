package io.crypten4j.core.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/** A place for one party's part of one save. Implement it to use a database or an object store. */
public interface ShareStore {
  /** A file that is replaced whole or not at all, and that only its owner may read. */
  static ShareStore file(Path file) {
    return new FileStore(file);
  }

  /** What this party's errors call the place. Peers never see it. */
  String name();

  /** The bytes last committed. The caller closes the stream. */
  InputStream open() throws IOException;

  /** Starts new content, and leaves the old as it is. The caller closes the draft. */
  Draft create(String saveId) throws IOException;

  /** Content that is not yet in place. */
  interface Draft extends Closeable {
    /** Where the bytes go. The caller flushes it, and does not close it. */
    OutputStream out() throws IOException;

    /** Follows the last byte. Whatever might fail, such as syncing to disk, belongs here. */
    default void prepare() throws IOException {}

    /** Replaces the old content. It is called only once every party has prepared. */
    void commit() throws IOException;

    /** Frees what the draft holds, and discards it unless it was committed. */
    @Override
    default void close() throws IOException {}
  }
}
