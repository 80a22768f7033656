package io.crypten4j.data.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.data.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** The visible sheets of an .xlsx file, streamed by fastexcel. */
public final class Workbook implements Closeable {
  private static final String KIND = "a workbook";

  /** Sheets pack about ten to one. The library keeps their strings in memory. */
  private static final int MOST_PACKING = 200;

  private static final long ALWAYS_UNPACKED = 16 << 20;
  private static final NumberStyle GENERAL = NumberStyle.of(0, null);

  private final Path file;
  private final ReadableWorkbook book;
  private final Map<Integer, NumberStyle> styles = new HashMap<>();

  private Workbook(Path file, ReadableWorkbook book) {
    this.file = file;
    this.book = book;
  }

  public static Workbook open(Path file) {
    return LibraryCall.run(
        file,
        KIND,
        () -> {
          boolean hasStyles;
          try (ZipFile zip = new ZipFile(file.toFile(), ISO_8859_1)) {
            checkArchive(file, zip);
            CellReferences.check(zip);
            hasStyles = hasPart(zip, "styles");
          }
          return new Workbook(
              file, new ReadableWorkbook(file.toFile(), new ReadingOptions(hasStyles, false)));
        });
  }

  public List<String> sheets() {
    return book.getSheets()
        .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
        .map(Sheet::getName)
        .toList();
  }

  /** Those up to this line. */
  public List<TypedRow> firstRows(String sheet, int lines) {
    return withRows(
        sheet,
        rows ->
            rows.limit(lines).filter(row -> row.getRowNum() <= lines).map(this::typed).toList());
  }

  /** Refuses a sheet beyond the limits before it gives the first row. */
  public void forEachRow(String sheet, Consumer<TypedRow> action) {
    withRows(sheet, this::check);
    withRows(
        sheet,
        rows -> {
          rows.map(this::typed).forEach(action);
          return true;
        });
  }

  @Override
  public void close() throws IOException {
    book.close();
  }

  private boolean check(Stream<Row> rows) {
    long places = 0;
    long characters = 0;
    boolean hasFormula = false;
    boolean hasResult = false;
    for (Iterator<Row> rest = rows.iterator(); rest.hasNext(); ) {
      Row row = rest.next();
      places += row.getCellCount();
      for (Cell cell : row) {
        if (cell != null) {
          characters += stored(cell).length();
          hasFormula |= cell.getFormula() != null;
          hasResult |= cell.getFormula() != null && !stored(cell).isEmpty();
        }
      }
      Limits.checkCells(file, places);
      Limits.checkUnpacked(file, characters);
    }
    // One formula without a result looks like one whose result is empty text.
    if (hasFormula && !hasResult) {
      throw new DataException(
          file
              + " has formulas, but none of their results; open it in a spreadsheet and save it, or save it as CSV");
    }
    return true;
  }

  private TypedRow typed(Row row) {
    List<String> cells = new ArrayList<>(row.getCellCount());
    BitSet numbers = new BitSet();
    for (Cell cell : row) {
      numbers.set(cells.size(), cell != null && cell.getValue() instanceof BigDecimal);
      cells.add(cell == null ? "" : text(cell));
    }
    return new TypedRow(row.getRowNum(), cells, numbers);
  }

  private String text(Cell cell) {
    if (cell.getValue() instanceof BigDecimal) {
      Integer id = cell.getDataFormatId();
      NumberStyle style =
          id == null
              ? GENERAL
              : styles.computeIfAbsent(id, key -> NumberStyle.of(key, cell.getDataFormatString()));
      return style.text(stored(cell), book.isDate1904());
    }
    if (cell.getValue() instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    return stored(cell).replace("_x000D_", "\r");
  }

  private static String stored(Cell cell) {
    return Objects.requireNonNullElse(cell.getRawValue(), "");
  }

  private <T> T withRows(String sheet, Function<Stream<Row>, T> work) {
    return LibraryCall.run(
        file,
        KIND,
        () -> {
          try (Stream<Row> rows = book.findSheet(sheet).orElseThrow().openStream()) {
            return work.apply(rows);
          }
        });
  }

  /**
   * Unpacks each part, since the sizes that an archive states need not be true, and no reader tests
   * its checksums.
   */
  private static void checkArchive(Path file, ZipFile zip) throws IOException {
    long most = Math.min(Limits.MAX_BYTES, ALWAYS_UNPACKED + MOST_PACKING * Files.size(file));
    if (!hasPart(zip, "workbook")) {
      throw new DataException(
          file + " is a ZIP archive, or a workbook such as .ods or .xlsb; " + FileKind.REMEDY);
    }
    long size = 0;
    for (ZipEntry part : zip.stream().toList()) {
      CRC32 crc = new CRC32();
      try (InputStream in = new CheckedInputStream(zip.getInputStream(part), crc)) {
        size += Limits.measure(in, most - size);
      }
      Limits.checkUnpacked(file, size);
      if (size > most) {
        throw new DataException(
            file + " unpacks to over " + MOST_PACKING + " times its size; save the table as CSV");
      }
      if (crc.getValue() != part.getCrc()) {
        throw new IOException("a part does not fit its checksum");
      }
    }
  }

  private static boolean hasPart(ZipFile zip, String name) {
    return zip.stream().anyMatch(part -> part.getName().matches("(?i)xl/" + name + "\\d*\\.xml"));
  }
}
