package io.crypten4j.test.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A page of the manual: the README, or a Markdown file in {@code docs}.
 *
 * @param fixture supplies what its blocks use, if any needs that
 */
record Page(Path file, String text, Path fixture) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Path RESOURCES = Path.of("src/test/resources");
  private static final Pattern COMMAND = Pattern.compile("(?m)^(\\./crypten .*?)(?: +#.*)?$");
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```$");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
  private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
  private static final Pattern JAVA =
      Pattern.compile(
          "(?s)(<!-- compile only: [^>]+ -->\n)? *```java\n(.*?)```\n(?:\n```text\n(.*?)```)?");

  /**
   * A block of Java.
   *
   * @param number its place among the page's blocks, from 1
   * @param output what the page says that it prints, in a text block straight after it
   */
  record Block(Page page, int number, String code, boolean compileOnly, Optional<String> output) {
    /** A whole source file, which needs no fixture. */
    boolean isComplete() {
      return code.startsWith("import ");
    }

    String id() {
      return page.name() + "#" + number;
    }
  }

  static List<Page> all() {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(Page::read)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What is kept of an earlier release's pages: their programs and command lines. */
  static List<Page> ofRelease(String version) {
    Path folder = RESOURCES.resolve("releases").resolve(version);
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .sorted()
          .filter(file -> file.toString().endsWith(".md"))
          .map(file -> read(file, folder))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Page read(Path file) {
    return read(file, RESOURCES.resolve("manual"));
  }

  private static Page read(Path file, Path fixtures) {
    Path fixture = fixtures.resolve(file.getFileName().toString().replace(".md", ".java"));
    try {
      return new Page(file, Files.readString(file).replace("\r\n", "\n"), fixture);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String name() {
    return file.getFileName().toString().replace(".md", "");
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (MatchResult found : JAVA.matcher(text).results().toList()) {
      blocks.add(
          new Block(
              this,
              blocks.size() + 1,
              found.group(2),
              found.group(1) != null,
              Optional.ofNullable(found.group(3))));
    }
    return blocks;
  }

  /** Its lines that call {@code crypten}, without their comments. */
  List<String> commands() {
    return COMMAND.matcher(text).results().map(line -> line.group(1)).toList();
  }

  /** The targets of its links and images, as they are written. */
  List<String> links() {
    return LINK.matcher(prose().replaceAll("`[^`\n]*`", ""))
        .results()
        .map(link -> link.group(1))
        .toList();
  }

  /** The anchors that GitHub gives its headings. */
  List<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  @Override
  public String toString() {
    return name();
  }
}
