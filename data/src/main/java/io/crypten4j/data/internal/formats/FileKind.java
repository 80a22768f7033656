package io.crypten4j.data.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.data.DataException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** What a table's file is, by its first bytes and whatever its name. */
public enum FileKind {
  TEXT,
  GZIP,
  WORKBOOK,
  PARQUET;

  static final String REMEDY = "save the table as CSV, .xlsx or Parquet";

  private static final int START_BYTES = 512;
  private static final int TAR_MARK = 257;
  private static final int BUFFER = 1 << 16;

  /** PDF, NumPy, encrypted Parquet, bzip2, xz, Zstandard, 7-Zip and Arrow. */
  private static final Pattern OTHER_BINARY =
      Pattern.compile(
          "%PDF-|\223NUMPY|PARE[^\\p{Print}\\s]|BZh[1-9]1AY|\3757zXZ|\\(\265/\375|7z\274\257|ARROW1\0");

  /** Refuses any other kind, and a file beyond the limit on bytes. */
  public static FileKind of(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new DataException(file + " is a folder, pipe or device; expected a table's file");
    }
    if (attributes.size() > Limits.MAX_BYTES) {
      throw new DataException(file + " has " + attributes.size() + " bytes; the limit is 1 GiB");
    }
    try (InputStream in = Files.newInputStream(file)) {
      FileKind kind = byStart(file, in);
      if (kind == GZIP) {
        checkGzip(file);
      }
      return kind;
    }
  }

  /** The bytes of a text file, packed or not. */
  public InputStream open(Path file) throws IOException {
    InputStream in = Files.newInputStream(file);
    try {
      return this == GZIP ? new GZIPInputStream(in, BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static void checkGzip(Path file) throws IOException {
    try (InputStream in = GZIP.open(file)) {
      if (byStart(file, in) != TEXT) {
        throw new DataException(file + " holds no CSV but a binary file; unpack it first");
      }
      Limits.checkUnpacked(file, START_BYTES + Limits.measure(in, Limits.MAX_BYTES));
    } catch (ZipException | EOFException e) {
      throw new DataException(file + " is a gzip file that is damaged or cut short");
    }
  }

  private static FileKind byStart(Path file, InputStream in) throws IOException {
    String start = new String(in.readNBytes(START_BYTES), ISO_8859_1);
    if (start.startsWith("\37\213")) {
      return GZIP;
    }
    if (start.startsWith("PK\3\4")) {
      return WORKBOOK;
    }
    // Thrift's mark of a first field, which no column's name has.
    if (start.startsWith("PAR1\25")) {
      return PARQUET;
    }
    if (start.startsWith("\320\317\21\340")) {
      throw new DataException(
          file
              + " is an .xls workbook, or one with a password; "
              + REMEDY
              + ", without a password");
    }
    if (OTHER_BINARY.matcher(start).lookingAt()
        || start.startsWith("ustar\0", TAR_MARK)
        || start.startsWith("ustar  \0", TAR_MARK)) {
      throw new DataException(file + " is an archive or another binary file; " + REMEDY);
    }
    return TEXT;
  }
}
