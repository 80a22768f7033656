package io.crypten4j.data.internal.formats;

import io.crypten4j.data.DataException;
import java.io.IOException;
import java.nio.file.Path;

/** Work by a library that throws all kinds of exceptions at a damaged file. */
interface LibraryCall<T> {
  T call() throws IOException;

  /** A failure keeps no cause, whose message may show a cell. */
  static <T> T run(Path file, String kind, LibraryCall<T> work) {
    try {
      return work.call();
    } catch (DataException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new DataException(
          file
              + " is damaged, or "
              + kind
              + " of a kind that is not read; save it again, or as CSV");
    }
  }
}
