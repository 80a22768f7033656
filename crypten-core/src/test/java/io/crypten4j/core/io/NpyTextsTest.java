package io.crypten4j.core.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.crypten4j.core.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyTextsTest {
  @TempDir Path folder;

  private Path file(String type, String order, String shape, String data) throws IOException {
    String header =
        "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n".formatted(type, order, shape);
    return Files.writeString(
        folder.resolve("x.npy"),
        "\u0093NUMPY\1\0" + (char) header.length() + "\0" + header + data,
        ISO_8859_1);
  }

  @Test
  void textsComeBackAsTheyWere() {
    Texts texts = new Texts(Shape.of(2, 2), List.of("", "Łódź", "\uD83C\uDF32 tree", "a b"));
    NpyTexts.write(texts, folder.resolve("x.npy"));
    assertThat(NpyTexts.read(folder.resolve("x.npy"))).isEqualTo(texts);
    assertThat(texts.toString()).doesNotContain("tree");
  }

  @Test
  void readsBytesAndOtherOrders() throws IOException {
    assertThat(NpyTexts.read(file("|S2", "True", "(2, 2)", "a\0bbc\0d\0")).values())
        .containsExactly("a", "c", "bb", "d");
    assertThat(NpyTexts.read(file(">U1", "False", "(1, 1)", "\0\0\1\u0041")))
        .isEqualTo(Texts.column("Ł"));
  }

  @ParameterizedTest
  @CsvSource({
    "|O,1,astype(str)",
    "<f4,1,holds no texts",
    "<U1,1,not valid Unicode",
    "<U9999999,2000000000,x.npy"
  })
  void refusesOtherContent(String type, int size, String cause) throws IOException {
    Path file = file(type, "False", "(" + size + ",)", "zzzz");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> NpyTexts.read(file))
        .withMessageContaining(cause);
  }
}
