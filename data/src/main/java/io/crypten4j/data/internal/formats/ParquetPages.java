package io.crypten4j.data.internal.formats;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import io.crypten4j.data.DataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one group of rows. Each is unpacked when it is asked for. */
final class ParquetPages implements PageReader {
  private record Page(PageHeader header, ByteBuffer body) {}

  private final Path file;
  private final ColumnChunkMetaData chunk;
  private final Deque<Page> pages = new ArrayDeque<>();

  /** Holds the pages to the size that the footer states, which is within the limits. */
  ParquetPages(Path file, ColumnChunkMetaData chunk, byte[] bytes) throws IOException {
    this.file = file;
    this.chunk = chunk;
    long unpacked = 0;
    for (InputStream in = new ByteArrayInputStream(bytes); in.available() > 0; ) {
      PageHeader header = Util.readPageHeader(in);
      ByteBuffer body =
          ByteBuffer.wrap(bytes, bytes.length - in.available(), header.compressed_page_size)
              .slice();
      in.skipNBytes(header.compressed_page_size);
      unpacked += Integer.toUnsignedLong(header.uncompressed_page_size);
      if (unpacked > chunk.getTotalUncompressedSize()
          || (header.isSetCrc() && header.crc != crc(body))) {
        throw new IOException("a page does not fit its header");
      }
      pages.add(new Page(header, body));
    }
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    if (!pages.element().header.isSetDictionary_page_header()) {
      return null;
    }
    Page page = pages.remove();
    DictionaryPageHeader header = page.header.dictionary_page_header;
    int size = page.header.uncompressed_page_size;
    return new DictionaryPage(
        unpack(page.body, size),
        Objects.checkIndex(header.num_values, size + 1),
        encoding(header.encoding));
  }

  @Override
  public DataPage readPage() {
    Page page = pages.remove();
    int size = page.header.uncompressed_page_size;
    if (page.header.isSetData_page_header()) {
      DataPageHeader header = page.header.data_page_header;
      return new DataPageV1(
          unpack(page.body, size),
          header.num_values,
          size,
          null,
          encoding(header.repetition_level_encoding),
          encoding(header.definition_level_encoding),
          encoding(header.encoding));
    }
    DataPageHeaderV2 header = page.header.data_page_header_v2;
    int repetitions = header.repetition_levels_byte_length;
    int levels = repetitions + header.definition_levels_byte_length;
    ByteBuffer values = page.body.slice(levels, page.body.limit() - levels);
    return DataPageV2.uncompressed(
        header.num_rows,
        header.num_nulls,
        header.num_values,
        BytesInput.from(page.body.slice(0, repetitions)),
        BytesInput.from(page.body.slice(repetitions, levels - repetitions)),
        encoding(header.encoding),
        header.is_compressed ? unpack(values, size - levels) : BytesInput.from(values),
        null);
  }

  private BytesInput unpack(ByteBuffer packed, int size) {
    if (size == 0) {
      return BytesInput.empty();
    }
    return switch (chunk.getCodec()) {
      case UNCOMPRESSED -> BytesInput.from(packed);
      case SNAPPY -> unpack(new SnappyDecompressor(), packed, size);
      case ZSTD -> unpack(new ZstdDecompressor(), packed, size);
      case LZ4_RAW -> unpack(new Lz4Decompressor(), packed, size);
      case GZIP -> gunzip(packed, size);
      default ->
          throw new DataException(
              "%s is compressed with %s; save it with Snappy, gzip or Zstandard"
                  .formatted(file, chunk.getCodec()));
    };
  }

  private static BytesInput unpack(Decompressor codec, ByteBuffer packed, int size) {
    ByteBuffer unpacked = ByteBuffer.allocate(size);
    codec.decompress(packed, unpacked);
    return BytesInput.from(unpacked.flip());
  }

  private static BytesInput gunzip(ByteBuffer packed, int size) {
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(packed.array(), packed.arrayOffset(), packed.limit()))) {
      return BytesInput.from(in.readNBytes(size));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int crc(ByteBuffer body) {
    CRC32 crc = new CRC32();
    crc.update(body.duplicate());
    return (int) crc.getValue();
  }

  private static Encoding encoding(Enum<?> stored) {
    return Encoding.valueOf(stored.name());
  }
}
