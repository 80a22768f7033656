package io.crypten4j.data.internal.read;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.formats.FileKind;
import io.crypten4j.data.internal.formats.Limits;
import io.crypten4j.data.internal.text.Text;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Splits a file into columns of cells. The one place that reads users' tables. */
public final class TableReader {
  private final Path path;
  private final Header header;
  private final TableBuilder table;
  private int firstRowLine;
  private int firstRowWidth;
  private int line;
  private long charsInRow;

  private TableReader(TextFile file, Header header) {
    this.path = file.path();
    this.header = header;
    this.table = new TableBuilder(path, header, file.notes());
  }

  public static CsvTable read(Path path, String knownColumn, @Nullable Charset encoding) {
    if (Text.columnKey(knownColumn).isEmpty()) {
      throw new DataException("the name of the column to find in " + path + " is empty");
    }
    try {
      FileKind kind = FileKind.of(path);
      return switch (kind) {
        case WORKBOOK -> TypedTables.readWorkbook(path, knownColumn);
        case PARQUET -> TypedTables.readParquet(path, knownColumn);
        case TEXT, GZIP -> {
          TextFile file = TextFile.inspect(path, kind, encoding);
          yield new TableReader(file, Header.find(file, knownColumn)).read(file, encoding == null);
        }
      };
    } catch (IOException e) {
      throw DataErrors.cannot("read", path, e);
    }
  }

  private CsvTable read(TextFile file, boolean detected) throws IOException {
    Limits.checkRows(path, file.filledLines() - header.line(), header.names().size());
    try (Reader in = file.open()) {
      in.skip(header.offset());
      readRows(in);
    }
    return table.build(detected && !file.charset().name().startsWith("UTF-"));
  }

  private void readRows(Reader in) throws IOException {
    try (CSVParser parser = Header.format(header.separator()).parse(new RowLimit(in))) {
      Iterator<CSVRecord> records = parser.iterator();
      records.next();
      while (true) {
        line = header.line() + (int) parser.getCurrentLineNumber();
        charsInRow = 0;
        if (!records.hasNext()) {
          return;
        }
        add(rejoined(records.next().values()));
      }
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw badQuote();
      }
      throw DataErrors.cannot("read", path, new IOException(e.getMessage(), e));
    }
  }

  /** A file of one column has no separator, so nothing made its writer quote 12,5 or 1,200.50. */
  private String[] rejoined(String[] cells) {
    if (header.names().size() > 1 || cells.length == 1 || cells[cells.length - 1].isEmpty()) {
      return cells;
    }
    String whole = Text.clean(String.join(String.valueOf(header.separator()), cells));
    return Notation.POINT.reads(whole) || Notation.COMMA.reads(whole)
        ? new String[] {whole}
        : cells;
  }

  private void add(String[] cells) {
    int filled = TableBuilder.clean(cells);
    if (filled > 0) {
      checkWidth(cells.length, filled);
    }
    table.add(line, cells, filled);
  }

  /** A separator may end every row. In some rows only, it could be a shifted cell. */
  private void checkWidth(int width, int filled) {
    if (firstRowLine == 0) {
      firstRowLine = line;
      firstRowWidth = width;
    }
    int named = header.span();
    if (width < named || filled > header.names().size()) {
      throw DataErrors.at(
          path,
          line,
          "the row has "
              + Text.count(width, "cell")
              + ", but line "
              + header.line()
              + " names "
              + Text.count(named, "column")
              + (width < named ? "" : "; put quotes around a cell that holds the separator"));
    }
    if (width != firstRowWidth && Math.max(width, firstRowWidth) > header.names().size()) {
      throw DataErrors.at(
          path,
          line,
          "the row has "
              + width
              + " cells, but line "
              + firstRowLine
              + " has "
              + firstRowWidth
              + "; put quotes around a cell that holds the separator");
    }
  }

  private DataException badQuote() {
    return DataErrors.at(
        path,
        line,
        "a quoted cell is not closed, or text follows its closing quote; write a quote inside a cell as \"\"");
  }

  /** Keeps a quote that is never closed from drawing the whole file into one cell. */
  private final class RowLimit extends FilterReader {
    RowLimit(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (charsInRow > 2L * Limits.MAX_ROW_CHARS) {
        throw badQuote();
      }
      int count = super.read(buffer, offset, length);
      charsInRow += count;
      return count;
    }
  }
}
