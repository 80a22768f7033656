package io.crypten4j.data.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "windows-1251,Москва Казань Иванов Петрова",
    "KOI8-R,Москва Казань Иванов Петрова",
    "GBK,北京 上海 广州 深圳",
    "GBK,京A00001 T00002",
    "Big5,台北 高雄 陳怡君 林志明 台中",
    "Shift_JIS,東京 大阪 すずき タナカ",
    "EUC-KR,서울 부산 대구",
    "windows-1252,£12.50 £7.25",
    "windows-1252,Zürich Genève Málaga €5",
    "windows-1252,Größe",
    "windows-1252,süß bitter",
    "windows-1252,O’Brien Smith",
    "windows-1251,да нет",
    "UTF-16LE,Москва 北京",
    "UTF-16BE,Москва 北京"
  })
  void findsTheEncodingAndNamesIt(String charset, String words) throws IOException {
    List<String> all = List.of(words.split(" "));
    List<String> cells = IntStream.range(0, 100).mapToObj(i -> all.get(i % all.size())).toList();
    Table table = Table.read(write(cells, Charset.forName(charset)), "id");
    assertThat(table.text("name")).isEqualTo(cells);
    assertThat(table.notes()).singleElement().asString().contains("was read as", "--encoding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Müller", "José", "5 €", "Straße", "O’Brien", "£12"})
  void oneCharacterLateInALargeFileCounts(String word) throws IOException {
    List<String> cells =
        IntStream.range(0, 20_000).mapToObj(i -> i == 19_990 ? word : "x").toList();
    for (Charset charset : List.of(UTF_8, Charset.forName("windows-1252"))) {
      Table table = Table.read(write(cells, charset), "id");
      assertThat(table.text("name").get(19_990)).isEqualTo(word);
      assertThat(table.notes()).hasSize(charset.equals(UTF_8) ? 0 : 1);
    }
  }

  @Test
  void asciiNeedsNoNote() throws IOException {
    assertThat(Table.read(write(List.of("the one and the other"), UTF_8), "id").notes()).isEmpty();
  }

  @Test
  void aGivenEncodingOverrides() throws IOException {
    Charset polish = Charset.forName("windows-1250");
    Path file = write(List.of("x", "Łódź"), polish);
    assertThat(Table.read(file, "id", polish).text("name")).containsExactly("x", "Łódź");
    assertThatThrownBy(() -> Table.read(file, "id", UTF_8))
        .hasMessageContainingAll("line 3", "not UTF-8", "--encoding");
    assertThat(Table.read(write(List.of("é"), UTF_8), "id", polish).notes())
        .singleElement()
        .asString()
        .contains("looks like UTF-8");
  }

  @Test
  void idsThatAGuessMayHaveSpoiledAreNotDroppedSilently() throws IOException {
    Charset gbk = Charset.forName("GBK");
    Path file =
        write(IntStream.range(0, 20).mapToObj(i -> i < 10 ? "T" + i : "沪A" + i).toList(), gbk);
    IdColumns id = new IdColumns(List.of("name"), false);
    int[] ascii = IntStream.range(0, 10).toArray();
    assertThatThrownBy(() -> id.matched(Tables.csv(Table.read(file, "id")), ascii, note -> {}))
        .hasMessageContainingAll("none of the 10 ids", "--encoding");
    assertThat(id.matched(Tables.csv(Table.read(file, "id", gbk)), ascii, note -> {}).rows())
        .isEqualTo(10);
    assertThat(id.matched(Tables.csv(Table.read(file, "id")), new int[] {0, 10}, note -> {}).rows())
        .isEqualTo(2);
  }

  private Path write(List<String> cells, Charset charset) throws IOException {
    StringBuilder text = new StringBuilder("id,name\n");
    IntStream.range(0, cells.size()).forEach(i -> text.append(i + "," + cells.get(i) + "\n"));
    return Files.writeString(folder.resolve("table.csv"), text, charset);
  }
}
