package io.crypten4j.data.internal.formats;

import io.crypten4j.data.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The largest table that is read, in any format and after unpacking. */
public final class Limits {
  public static final long MAX_BYTES = 1L << 30;
  public static final int MAX_ROWS = 5_000_000;
  public static final int MAX_COLUMNS = 10_000;
  public static final long MAX_CELLS = 100_000_000;
  public static final int MAX_ROW_CHARS = 1 << 20;

  private Limits() {}

  public static void checkRows(Path file, long rows, int columns) {
    if (rows > MAX_ROWS) {
      throw tooMany(file);
    }
    checkCells(file, rows * columns);
  }

  static void checkCells(Path file, long cells) {
    if (cells > MAX_CELLS) {
      throw tooMany(file);
    }
  }

  public static void checkUnpacked(Path file, long bytes) {
    if (bytes > MAX_BYTES) {
      throw new DataException(file + " passes the limit of 1 GiB when it is unpacked");
    }
  }

  /** How many bytes the stream has, or some number above the most. */
  static long measure(InputStream in, long most) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    for (int count = in.read(buffer); count >= 0 && size <= most; count = in.read(buffer)) {
      size += count;
    }
    return size;
  }

  private static DataException tooMany(Path file) {
    return new DataException(
        file + " passes the limit of " + MAX_ROWS + " rows or " + MAX_CELLS + " cells");
  }
}
