package io.crypten4j.federated.internal.quota;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuotaBookTest {
  /** Version 1, as docs/formats.md describes it. If this fails, mend the code and not the text. */
  private static final String STORED =
      """
      crypten4j quota 1
      client ward 12
      key 0a1b 12
      limit ward 50000
      sha256 2f7490301958506d194b04f26631a95ced5660cab5b4ce017c53710cce574c93
      """;

  @Test
  void readsAndWritesVersionOne() {
    QuotaBook book = parse(STORED);
    assertThat(book.used("ward")).isEqualTo(12);
    assertThat(book.limit("ward")).hasValue(50_000);
    assertThat(book.clients()).containsExactly("ward");
    assertThat(new String(book.toBytes(), UTF_8)).isEqualTo(STORED);
  }

  @Test
  void readsTheFileAsAnEditorSavesIt() {
    for (String saved :
        List.of(
            "\uFEFF" + STORED.replace("\n", "\r\n"),
            STORED.replace("\n", " \n\n"),
            STORED.replace('\n', '\r'),
            STORED.strip())) {
      assertThat(new String(parse(saved).toBytes(), UTF_8)).isEqualTo(STORED);
    }
    assertThatThrownBy(() -> parse(STORED.replace("50000", "60000")))
        .hasMessageContainingAll("edited", "crypten quota --set");
  }

  @Test
  void neitherANewNameNorANewKeyStartsFromZero() {
    QuotaBook book = parse(STORED);
    book.charge("renamed", "0a1b", 1);
    book.charge("renamed", "ffff", 2);
    assertThat(book.used("third", "ffff")).isEqualTo(15);
    assertThat(book.used("stranger", "eeee")).isZero();
  }

  @Test
  void refusesEveryCutAndEveryChangedCharacter() {
    // The last line feed holds nothing.
    for (int at = 0; at < STORED.length() - 1; at++) {
      String start = STORED.substring(0, at);
      for (String damaged :
          List.of(start, start + (char) (STORED.charAt(at) ^ 1) + STORED.substring(at + 1))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> parse(damaged))
            .withMessageStartingWith("the sample is ");
      }
    }
    assertThatThrownBy(() -> parse(STORED.replace("quota 1", "quota 2")))
        .hasMessageContaining("of version 2");
  }

  @Test
  void aServerDoesNotReplaceAFileThatItCannotRead(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("owner.quota"), STORED.replace("12", "11"));
    assertThatThrownBy(() -> QuotaStore.openOrCreate(file)).hasMessageContaining("is damaged");
    assertThat(file).content().contains("ward 11");
  }

  private static QuotaBook parse(String text) {
    return QuotaBook.parse(text.getBytes(UTF_8), "the sample");
  }
}
