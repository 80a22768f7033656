package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  @ParameterizedTest
  @MethodSource("io.crypten4j.test.manual.Page#all")
  void everyLinkLeadsToAFileAndAHeading(Page page) {
    assertThat(page.links().stream().filter(link -> !leadsSomewhere(page, link))).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() {
    List<Page> pages = Page.all();
    assertThat(pages.get(0).links())
        .containsAll(pages.stream().skip(1).map(page -> "docs/" + page.name() + ".md").toList());
  }

  @Test
  void noticesBrokenLinks() {
    Page readme = Page.all().get(0);
    assertThat(List.of("docs/none.md", "docs/security.md#none", "#none", ".."))
        .noneMatch(link -> leadsSomewhere(readme, link));
  }

  private static boolean leadsSomewhere(Page from, String link) {
    if (link.startsWith("https://")) {
      return true; // The tests use no network.
    }
    String[] parts = link.split("#", 2);
    Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]).normalize();
    return file.startsWith(Page.ROOT)
        && Files.exists(file)
        && (parts.length == 1 || Page.read(file).anchors().contains(parts[1]));
  }
}
