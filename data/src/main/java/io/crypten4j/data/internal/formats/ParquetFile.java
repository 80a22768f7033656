package io.crypten4j.data.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * A Parquet file of flat columns, decoded by Apache Parquet. Its own reader of files needs Hadoop,
 * so this one hands it the footer and the pages.
 */
public final class ParquetFile {
  private static final String KIND = "a Parquet file";
  private static final int TRAILER = 8;
  private static final int LARGEST_FOOTER = 64 << 20;

  private final Path file;
  private final ParquetMetadata footer;
  private final MessageType schema;

  private ParquetFile(Path file, ParquetMetadata footer) {
    this.file = file;
    this.footer = footer;
    this.schema = footer.getFileMetaData().getSchema();
  }

  /** Refuses nested columns, and a file that states sizes beyond the limits. */
  public static ParquetFile open(Path file) {
    return LibraryCall.run(
        file,
        KIND,
        () -> {
          ParquetFile parquet = new ParquetFile(file, decoded(file, () -> footer(file)));
          parquet.checkFooter();
          return parquet;
        });
  }

  public List<String> columns() {
    return schema.getFields().stream().map(Type::getName).toList();
  }

  /** The first is line 2, as in the CSV file of the same table. */
  public void forEachRow(Consumer<TypedRow> action) {
    LibraryCall.run(
        file,
        KIND,
        () -> {
          try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            decoded(file, () -> checkTexts(in));
            readRows(in, action);
          }
          return true;
        });
  }

  private void readRows(RandomAccessFile in, Consumer<TypedRow> action) throws IOException {
    int line = 1;
    for (BlockMetaData group : groups()) {
      List<ParquetColumn> columns = new ArrayList<>();
      BitSet numbers = new BitSet();
      for (ColumnDescriptor column : schema.getColumns()) {
        numbers.set(columns.size(), ParquetColumn.holdsNumbers(column));
        columns.add(decoded(file, () -> column(in, group, columns.size())));
      }
      for (long row = 0; row < group.getRowCount(); row++) {
        action.accept(
            new TypedRow(
                ++line,
                decoded(file, () -> columns.stream().map(ParquetColumn::next).toList()),
                numbers));
      }
    }
  }

  /** The decoders reserve room for any count that they find, before they see that it is false. */
  @SuppressWarnings("UnusedException")
  private static <T> T decoded(Path file, LibraryCall<T> decoder) throws IOException {
    try {
      return decoder.call();
    } catch (OutOfMemoryError e) {
      throw new DataException(
          file + " is damaged, or too large for the JVM's heap; save it again, or raise the heap");
    }
  }

  private void checkFooter() {
    for (Type field : schema.getFields()) {
      if (!field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED)) {
        throw new DataException(
            "%s, column %s: it holds lists, maps or records; flatten it or leave it out"
                .formatted(file, Text.quote(field.getName())));
      }
    }
    long rows = 0;
    long bytes = 0;
    for (BlockMetaData group : groups()) {
      rows = Math.addExact(rows, group.getRowCount());
      Limits.checkRows(file, rows, schema.getFieldCount());
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        bytes =
            Math.addExact(
                bytes,
                Math.max(0, Math.max(chunk.getTotalSize(), chunk.getTotalUncompressedSize())));
        Limits.checkUnpacked(file, bytes);
      }
    }
  }

  /** A dictionary can repeat one long text in every row, at no cost in the file. */
  private long checkTexts(RandomAccessFile in) throws IOException {
    List<ColumnDescriptor> columns = schema.getColumns();
    long bytes = 0;
    for (BlockMetaData group : groups()) {
      for (int i = 0; i < columns.size(); i++) {
        if (columns.get(i).getPrimitiveType().getPrimitiveTypeName().javaType == Binary.class) {
          ParquetColumn column = column(in, group, i);
          for (long row = 0; row < group.getRowCount(); row++) {
            bytes += column.nextLength();
            Limits.checkUnpacked(file, bytes);
          }
        }
      }
    }
    return bytes;
  }

  private List<BlockMetaData> groups() {
    return footer.getBlocks().stream().filter(group -> group.getRowCount() > 0).toList();
  }

  private ParquetColumn column(RandomAccessFile in, BlockMetaData group, int index)
      throws IOException {
    ColumnChunkMetaData chunk = group.getColumns().get(index);
    if (chunk.getValueCount() != group.getRowCount()) {
      throw new IOException("a column has another number of rows than its group");
    }
    ParquetPages pages =
        new ParquetPages(file, chunk, read(in, chunk.getStartingPos(), chunk.getTotalSize()));
    return new ParquetColumn(file, schema.getColumns().get(index), pages);
  }

  private static ParquetMetadata footer(Path file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long end = in.length() - TRAILER;
      ByteBuffer trailer = ByteBuffer.wrap(read(in, end, TRAILER)).order(ByteOrder.LITTLE_ENDIAN);
      int length = trailer.getInt();
      if (length > LARGEST_FOOTER || !ISO_8859_1.decode(trailer).toString().equals("PAR1")) {
        throw new IOException("no footer");
      }
      return new ParquetMetadataConverter()
          .readParquetMetadata(
              new ByteArrayInputStream(read(in, end - length, length)),
              ParquetMetadataConverter.NO_FILTER);
    }
  }

  private static byte[] read(RandomAccessFile in, long start, long length) throws IOException {
    Objects.checkFromIndexSize(start, length, in.length());
    byte[] bytes = new byte[(int) length];
    in.seek(start);
    in.readFully(bytes);
    return bytes;
  }
}
