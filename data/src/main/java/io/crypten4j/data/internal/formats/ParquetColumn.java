package io.crypten4j.data.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.text.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** One column's values in one group of rows, one after the other, as text. */
final class ParquetColumn {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private final Path file;
  private final PrimitiveType type;
  private final int levelOfAValue;
  private final ColumnReader reader;

  ParquetColumn(Path file, ColumnDescriptor column, ParquetPages pages) {
    this.file = file;
    this.type = column.getPrimitiveType();
    this.levelOfAValue = column.getMaxDefinitionLevel();
    this.reader = new ColumnReaderImpl(column, pages, new PrimitiveConverter() {}, null);
  }

  static boolean holdsNumbers(ColumnDescriptor column) {
    PrimitiveType type = column.getPrimitiveType();
    return type.getPrimitiveTypeName().javaType != Binary.class || isBinaryNumber(type);
  }

  /** Empty for a null. */
  String next() {
    String text = hasValue() ? text() : "";
    reader.consume();
    return text;
  }

  /** Moves on as {@link #next} does, in a column of bytes. */
  int nextLength() {
    int length = hasValue() ? reader.getBinary().length() : 0;
    reader.consume();
    return length;
  }

  private boolean hasValue() {
    return reader.getCurrentDefinitionLevel() == levelOfAValue;
  }

  private String text() {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> String.valueOf(reader.getBoolean());
      case DOUBLE -> CellText.number(reader.getDouble());
      // By way of its own digits, so that 0.1 does not become 0.10000000149.
      case FLOAT -> CellText.number(Double.parseDouble(Float.toString(reader.getFloat())));
      case INT32 -> type.stringifier().stringify(reader.getInteger());
      case INT64 -> text(reader.getLong());
      case INT96 -> legacyTimestamp(reader.getBinary());
      case BINARY, FIXED_LEN_BYTE_ARRAY -> text(reader.getBinary());
    };
  }

  private String text(long value) {
    return type.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp
        ? CellText.date(EPOCH.plus(value, ChronoUnit.valueOf(timestamp.getUnit().name())))
        : type.stringifier().stringify(value);
  }

  private String text(Binary value) {
    if (isBinaryNumber(type)
        || type.getLogicalTypeAnnotation() instanceof UUIDLogicalTypeAnnotation) {
      return type.stringifier().stringify(value);
    }
    try {
      return UTF_8.newDecoder().decode(value.toByteBuffer()).toString();
    } catch (CharacterCodingException e) {
      throw new DataException(
          "%s, column %s: it holds bytes that are not UTF-8; store it as text, or leave it out"
              .formatted(file, Text.quote(type.getName())));
    }
  }

  private static boolean isBinaryNumber(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    return meaning instanceof DecimalLogicalTypeAnnotation
        || meaning instanceof Float16LogicalTypeAnnotation;
  }

  /** As Spark and Impala write it: the nanoseconds of the day, then the Julian day. */
  private static String legacyTimestamp(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    return CellText.date(EPOCH.with(JulianFields.JULIAN_DAY, bytes.getInt()).plusNanos(nanos));
  }
}
