package io.crypten4j.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.crypten4j.data.internal.files.JsonFile;
import io.crypten4j.data.internal.formats.Limits;
import io.crypten4j.data.internal.predict.ScoredRows;
import io.crypten4j.data.internal.read.Notation;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  private static final String CLEAN = "id,net_pay,town\na,1234.5,Zürich\nb,-0.25,Bern\n";

  @TempDir Path folder;

  static Stream<String> spellings() {
    return Stream.of(
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("ü", "u\u0308"),
        CLEAN.replace("id,net_pay", "ID ,Net Pay"),
        CLEAN.replace("net_pay", "\"net\npay\""),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        CLEAN.replace("1234.5", "1'234.5"),
        CLEAN.replace("1234.5", "1.2345E+3"),
        CLEAN.replace("-0.25", "\u2212.25"),
        CLEAN.replace("1234.5", "$1234.50").replace("-0.25", "-$0.25"),
        CLEAN.replace("-0.25", "(0.25)"),
        CLEAN.replace("-0.25", "0.25-"),
        CLEAN.replace("1234.5", "$1234.50").replace("-0.25", "($0.25)"),
        CLEAN.replace("1234.5", "$1234.50").replace("-0.25", "$ (0.25)"),
        "sep=;\n" + CLEAN.replace(',', ';'),
        "\"Pay\" by town; March\n\nID,17\n" + CLEAN,
        ",id,net_pay,town\n0,a,1234.5,Zürich\n1,b,-0.25,Bern\n",
        "\"id\",\"net_pay\",\"town\"\n\"a\",\"1234.5\",\"Zürich\"\n\"b\",\"-0.25\",\"Bern\"\n",
        "id;net_pay;town\na;1.234,5;Zürich\nb;-0,25;Bern\n",
        "id;net_pay;town\na;1\u00a0234,5 €;Zürich\nb;-0,25 €;Bern\n");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void readsEachSpellingAlike(String text) throws IOException {
    assertClean(read(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-16LE,false",
    "UTF-16BE,false",
    "UTF-32LE,true",
    "windows-1252,false"
  })
  void readsEachEncodingAlike(String charset, boolean mark) throws IOException {
    assertClean(read(((mark ? "\uFEFF" : "") + CLEAN).getBytes(Charset.forName(charset))));
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("", "is empty"),
        arguments("key,x\nsecret,1\n", "no column 'id'; line 1 names 'key', 'x'"),
        arguments("secret,17\nb,2\n", "no column 'id'; expected"),
        arguments("id,x,X\na,1,2\n", "columns 2 and 3"),
        arguments("id,x\na,1\n\nb\n", "line 4: the row has 1 cell"),
        arguments("id,x\na,1\nb,2,5\n", "line 3: the row has 3 cells"),
        arguments("id,x,y\na,1,\nb,2,5,\n", "line 3: the row has 4 cells"),
        arguments("id,x,\na,1,\nb,2,secret\n", "line 3: column 3 holds a value but has no name"),
        arguments("id,x\na,1\nb,\"secret\nc,3\n", "line 3: a quoted cell"),
        arguments(
            "id,x,y\na,1,\"two\nlines\"\nb,secret,c\n",
            "line 4, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,Infinity\n", "line 3, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,2d\n", "line 3, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,2²\n", "line 3, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,(-2)\n", "line 3, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,20.-\n", "line 3, column 'x': the cell is not a number"),
        arguments("id,x\na,1\nb,#DIV/0!\n", "line 3, column 'x': the cell holds a spreadsheet's"),
        arguments("id,x\na,1\nb,1e999\n", "too large"),
        arguments("id,x\na,$5\nb,50%\n", "line 3, column 'x': the currency or percent sign"),
        arguments("id,x\na,$5\nb,5\n", "line 3, column 'x': the currency or percent sign"),
        arguments("id,x\na,12.5%\nb,13\n", "line 3, column 'x': the number has no percent"),
        arguments("id,x\na,1\nb,12.5%\n", "line 2, column 'x': the number has no percent"),
        arguments("id,x\na,0.5%\nb,0.7\n", "line 3, column 'x': the number has no percent"),
        arguments("id;x\na;1.5\nb;2,5\n", "line 3, column 'x': the column mixes"),
        arguments("id;x\na;12\nb;1.234\n", "line 3, column 'x': the mark"),
        arguments("id,x\na,12\nb,\"1,234\"\n", "line 3, column 'x': the mark"),
        arguments(
            "id,x\nsecret,1\nb,2\nsecret,3\n",
            "line 4, column 'id': the id repeats that of line 2"),
        arguments("id,x\na,1\nTotal,1\n", "row of totals"),
        arguments("id,x\na,1\nid,x\n", "names are repeated"),
        arguments("a,1,2\nid,x,y\nb,3,4\n", "line 1: a full row stands above"),
        arguments("PK\3\4id,x\n", "workbook"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void refusesByPlaceAndCauseWithoutTheValue(String text, String message) {
    assertThatThrownBy(
            () -> {
              Table table = read(text.getBytes(UTF_8));
              table.ids("id");
              table.numbers("x");
            })
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("table.csv", message)
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"8.9%", "8,9 %", "%8,9", "８.９％", "89‰", "890‱", "0.89e1%", "+8.90٪"})
  void aPercentageIsItsFraction(String cell) throws IOException {
    Table table = read(("id;x\na;" + cell + "\nb;NA\n").getBytes(UTF_8));
    assertThat(table.numbers("x")).containsExactly(0.089, Double.NaN);
    table
        .csv()
        .forEachDecimal("x", (value, row) -> assertThat(value).isEqualByComparingTo("0.089"));
    assertThat(Notation.isPercent(table.csv().unit("x"))).isTrue();
  }

  @Test
  void aColumnMayMixPercentagesAndFractions() throws IOException {
    Table table = read("id,x\na,0.5\nb,12.5%\nc,0\nd,(3%)\ne,-.5%\nf,1234%\n".getBytes(UTF_8));
    assertThat(table.numbers("x")).containsExactly(0.5, 0.125, 0, -0.03, -0.005, 12.34);
    assertThat(table.csv().unit("x")).isEqualTo("%");
  }

  @Test
  void otherColumnsSettleAnAmbiguousMark() throws IOException {
    assertThat(read("id;x;y\na;1.234;0,5\n".getBytes(UTF_8)).numbers("x")).containsExactly(1234);
    assertThat(read("id;x;y\na;1.234;0.5\n".getBytes(UTF_8)).numbers("x")).containsExactly(1.234);
    assertThat(read("id,x\na,1.234\n".getBytes(UTF_8)).numbers("x")).containsExactly(1.234);
  }

  @Test
  void aSingleColumnNeedsNoQuotes() throws IOException {
    for (String rows : List.of("1,234.5\n-2\n", "1.234,5\n-2\n", "1234.5,\n-2,\n")) {
      assertThat(read(("Pay, net, March\nid\n" + rows).getBytes(UTF_8)).numbers("id"))
          .containsExactly(1234.5, -2);
    }
    assertThatThrownBy(() -> read("id\n1,234\n".getBytes(UTF_8)).numbers("id"))
        .hasMessageContaining("line 2, column 'id': the mark");
    assertThatThrownBy(() -> read("id\na,1\n".getBytes(UTF_8)))
        .hasMessageContaining("line 2: the row has 2 cells");
  }

  @Test
  void controlCharactersStayText() throws IOException {
    String nasty = "\033[2J\007\u009b\u202e</b>\\";
    Table table = read(("id,x" + nasty + "\n=a" + nasty + ",1\nb,c\n").getBytes(UTF_8));
    List<String> ids = table.ids("id");
    assertThat(ids).containsExactly("=a" + nasty, "b");

    String shown = "column 'x?[2J???</b>\\'";
    assertThatThrownBy(() -> table.numbers("x" + nasty)).hasMessageContaining(shown);
    assertThat(table.csv().about("x" + nasty, "a note")).contains(shown);

    Path json = folder.resolve("ids.json");
    JsonFile.write(json, ids);
    assertThat(json).content(UTF_8).doesNotContain("\033", "\007", "<");
    assertThat(JsonFile.GSON.fromJson(Files.readString(json), String[].class))
        .containsExactlyElementsOf(ids);

    Path csv =
        Tables.written(
            folder,
            new Predictions(
                new ScoredRows(
                    List.of("id"),
                    ids,
                    List.of("two\r\n=rows", "\t=1"),
                    Map.of(),
                    List.of(false, false))));
    Table written = Table.read(csv, "id");
    assertThat(written.ids("id")).containsExactly("'=a" + nasty, "b");
    assertThat(written.text("prediction")).containsExactly("two =rows", "' =1");
  }

  @Test
  void tellsNumbersFromLevels() throws IOException {
    Table table = read("id,x,kids\na,1,0\nb,,3+\nc,n/a,3+\nd,-,1\n".getBytes(UTF_8));
    assertThat(table.isNumeric("x")).isTrue();
    assertThat(table.numbers("x")).containsExactly(1, Double.NaN, Double.NaN, Double.NaN);
    assertThat(table.isNumeric("kids")).isFalse();
  }

  @Test
  void refusesMixedEncodings() {
    assertThatThrownBy(() -> read("id,x\na,\303\274\nb,\374\n".getBytes(ISO_8859_1)))
        .hasMessageContaining("line 3: the text is damaged");
  }

  @Test
  void refusesWhatPassesALimit() throws IOException {
    String names = IntStream.range(0, 10_001).mapToObj(i -> ",c" + i).collect(Collectors.joining());
    assertThatThrownBy(() -> read(("id" + names + "\n").getBytes(UTF_8)))
        .hasMessageContaining("the limit is 10000");
    assertThatThrownBy(() -> read(("id,x\n" + "a".repeat(2 << 20)).getBytes(UTF_8)))
        .hasMessageContaining("line 2: the line is longer");
    assertThatThrownBy(
            () -> read(("id,x\na,\"" + "b,1\n".repeat(1 << 20) + "\"\n").getBytes(UTF_8)))
        .hasMessageContaining("line 2: a quoted cell");
    Path huge = folder.resolve("huge.csv");
    try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
      file.setLength(Limits.MAX_BYTES + 1);
    }
    assertThatThrownBy(() -> Table.read(huge, "id")).hasMessageContaining("1 GiB");
  }

  @Test
  void refusesWhatIsNoFile() {
    assertThatThrownBy(() -> Table.read(folder, "id")).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> Table.read(folder.resolve("absent.csv"), "id"))
        .hasMessageContaining("absent.csv: there is no such file");
  }

  private static void assertClean(Table table) {
    assertThat(table.columns()).hasSize(3);
    assertThat(table.ids("id")).containsExactly("a", "b");
    assertThat(table.numbers("net_pay")).containsExactly(1234.5, -0.25);
    assertThat(table.isNumeric("town")).isFalse();
    assertThat(table.text("town")).containsExactly("Zürich", "Bern");
  }

  private Table read(byte[] content) throws IOException {
    return Table.read(Files.write(folder.resolve("table.csv"), content), "id");
  }

  @Test
  void columnNamesAloneMakeATableOfNoRows() {
    assertThat(Tables.parse(folder, "id,x\n").rows()).isZero();
  }
}
