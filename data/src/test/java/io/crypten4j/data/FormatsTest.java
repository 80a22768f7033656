package io.crypten4j.data;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files are those of {@code make.py} beside them. */
@Timeout(600)
class FormatsTest {
  private static final Path FILES = Path.of("src/test/resources/tables");
  private static final Path SHARED = Path.of("../../shared/faults/tables/formats");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"typed.xlsx", "mac.xlsx"})
  void aWorkbooksCellsKeepTheirMeaning(String name) {
    Table table = read(name);
    assertThat(table.ids("id")).containsExactly("1234567890123456789", "2", "3");
    assertThat(table.numbers("amount")).containsExactly(1.234, 1234, NaN);
    assertThat(table.numbers("german")).containsExactly(1.5, 2.25, NaN);
    assertThat(table.text("rate")).containsExactly("12.5%", "7%", "");
    assertThat(table.text("zip")).containsExactly("01067", "80331", "");
    assertThat(table.text("flag")).containsExactly("TRUE", "FALSE", "");
    assertThat(table.text("moment")).containsExactly("2020-12-31", "1969-01-05 14:30:00", "");
    assertThat(table.text("time")).startsWith("14:30:00");
    assertThat(table.numbers("sum")).containsExactly(2.468, NaN, NaN);
    assertThatThrownBy(() -> table.numbers("error"))
        .hasMessageContainingAll("line 5, column 'error'", "a spreadsheet's error");
    assertThat(String.join("\n", table.notes()))
        .contains("read the sheet 'Data'", "skipped 2 lines", "left out the first column");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy.parquet", "gzip.parquet", "zstd.parquet"})
  void soDoThoseOfParquet(String name) {
    Table table = read(name);
    assertThat(table.ids("id")).containsExactly("1234567890123456789", "2", "3");
    assertThat(table.numbers("amount")).containsExactly(1.234, NaN, NaN);
    assertThat(table.numbers("single")).containsExactly(0.1, 2, NaN);
    assertThat(table.numbers("price")).containsExactly(12.5, -0.125, NaN);
    assertThat(table.numbers("german")).containsExactly(1.5, 2.25, NaN);
    assertThat(table.text("unsigned")).containsExactly("4294967295", "0", "");
    assertThat(table.text("flag")).containsExactly("true", "false", "");
    assertThat(table.text("day")).containsExactly("2020-12-31", "1969-01-05", "");
    assertThat(table.text("moment")).containsExactly("2020-12-31", "1969-01-05 14:30:00", "");
    assertThat(table.text("town")).containsExactly("Köln", "a,\"b\"", "");
    assertThat(table.text("nothing")).containsOnly("");
  }

  @Test
  void anIndexIsLeftOutAndAFloatIsNoLongId() {
    Table table = read("indexed.parquet");
    assertThat(table.columns()).containsExactly("id");
    assertThatThrownBy(() -> table.ids("id")).hasMessageContainingAll("line 2", "digits");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "nested.parquet | column 'tags': it holds lists",
        "long-texts.parquet | limit of 1 GiB when it is unpacked",
        "many-rows.parquet | limit of 5000000 rows",
        "two-sheets.xlsx | in the sheets 'North', 'South'",
        "uncalculated.xlsx | formulas, but none of their results"
      })
  void isRefusedByCause(String name, String cause) {
    assertThatThrownBy(() -> read(name))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void gzipIsReadInAnyEncodingUnlessItIsCutShort() throws IOException {
    Path file = gzip("id;town\n1;Köln\n".getBytes(UTF_16), 1);
    assertThat(Table.read(file, "id").text("town")).containsExactly("Köln");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 3));
    assertThatThrownBy(() -> Table.read(file, "id")).hasMessageContaining("cut short");
  }

  @Test
  @Tag("long")
  void bombsAreRefused() throws IOException {
    byte[] lines = "id\n".repeat(1 << 20).getBytes(ISO_8859_1);
    Path gzip = gzip(lines, 400);
    assertThatThrownBy(() -> Table.read(gzip, "id")).hasMessageContaining("when it is unpacked");
    Path book = folder.resolve("bomb.xlsx");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(book))) {
      out.putNextEntry(new ZipEntry("xl/workbook.xml"));
      out.write(new byte[50 << 20]);
    }
    assertThatThrownBy(() -> Table.read(book, "id")).hasMessageContaining("200 times its size");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"typed.xlsx", "snappy.parquet", "gzip.parquet", "zstd.parquet"})
  void aDamagedFileGivesAMessageWithoutACell(String name) throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      byte[] bytes = Files.readAllBytes(FILES.resolve(name));
      bytes[8 + random.nextInt(bytes.length - 8)] ^= (byte) (1 << random.nextInt(8));
      try {
        Table.read(Files.write(folder.resolve(name), bytes), "id");
      } catch (DataException e) {
        assertThat(e).hasNoCause().hasMessageNotContainingAny("Köln", "1234567890");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"insurer.csv.gz", "insurer.parquet", "insurer.xlsx"})
  void givesTheTableOfTheCsvFile(String name) {
    assumeTrue(Files.isDirectory(SHARED));
    Table csv = Table.read(SHARED.resolve("insurer.csv"), "id");
    Table table = Table.read(SHARED.resolve(name), "id");
    assertThat(table.columns()).isEqualTo(csv.columns());
    for (String column : csv.columns()) {
      if (csv.isNumeric(column)) {
        assertThat(table.numbers(column)).containsExactly(csv.numbers(column));
      } else {
        assertThat(table.text(column)).isEqualTo(csv.text(column));
      }
    }
  }

  /** Gzip's members may follow each other. */
  private Path gzip(byte[] content, int times) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(content);
    }
    Path file = folder.resolve("table.csv.gz");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < times; i++) {
        member.writeTo(out);
      }
    }
    return file;
  }

  private static Table read(String name) {
    return Table.read(FILES.resolve(name), "id");
  }
}
