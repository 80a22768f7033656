package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.test.manual.Page.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a page's blocks into JUnit tests, in a package of the page's name.
 *
 * <p>A complete block is a file as it stands. Any other takes the place of the line {@code // block
 * N} in the page's fixture, {@code resources/manual/PAGE.java}, which supplies what the block uses
 * and checks what it does.
 */
final class Sources {
  private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?class (\\w+)");
  private static final Pattern PLACE = Pattern.compile("(?m)^ *// block (\\d+)$");
  private static final String IMPORTS =
      """
      import static io.crypten4j.test.manual.Stage.*;
      import static org.assertj.core.api.Assertions.*;
      import io.crypten4j.autograd.*;
      import io.crypten4j.comm.*;
      import io.crypten4j.core.*;
      import io.crypten4j.nn.*;
      import java.nio.file.*;
      import java.util.*;
      import org.junit.jupiter.api.Test;
      """;

  private Sources() {}

  /** The text of each source file, by the full name of its class. */
  static Map<String, String> of(Page page) throws IOException {
    String pack = "pages." + page.name().toLowerCase(Locale.ROOT).replace("-", "");
    Map<String, String> sources = new TreeMap<>();
    Map<Integer, Block> fragments = new TreeMap<>();
    for (Block block : page.blocks()) {
      if (block.isComplete()) {
        String name = CLASS.matcher(block.code()).results().findFirst().orElseThrow().group(1);
        sources.put(pack + "." + name, block.code());
        if (block.code().contains("void main(")) {
          sources.put(pack + ".Run" + name, IMPORTS + runOfMain(name, block));
        }
      } else {
        fragments.put(block.number(), block);
      }
    }
    if (!fragments.isEmpty()) {
      sources.put(pack + ".Fixture", IMPORTS + inFixture(page, fragments));
    }
    sources.replaceAll((name, code) -> "package " + pack + ";\n" + code);
    return sources;
  }

  /** The line in the log of the run which shows that the block was reached. */
  static String evidence(Block block) {
    if (!block.isComplete() || block.code().contains("void main(")) {
      return "reached " + block.id() + ".";
    }
    String name = CLASS.matcher(block.code()).results().findFirst().orElseThrow().group(1);
    return "passed " + name + ".";
  }

  private static String runOfMain(String name, Block block) {
    String output =
        block.output().orElseThrow(() -> new AssertionError(block.id() + " shows no output"));
    return """
    class Run%s {
      @Test
      void printsWhatThePageSays() throws Exception {
        %s
        assertThat(printedBy(() -> %s.main(new String[0]))).isEqualToNormalizingNewlines(\"""
    %s\""");
      }
    }
    """
        .formatted(name, announce(block), name, output);
  }

  private static String inFixture(Page page, Map<Integer, Block> fragments) throws IOException {
    Path file = page.fixture();
    assertThat(file).as("the fixture for the blocks %s of %s", fragments.keySet(), page).exists();
    Matcher places = PLACE.matcher(Files.readString(file));
    assertThat(places.results().map(place -> Integer.valueOf(place.group(1))))
        .as("the lines '// block N' in %s", file)
        .containsExactlyInAnyOrderElementsOf(fragments.keySet());
    return places.replaceAll(
        place -> {
          Block block = Objects.requireNonNull(fragments.get(Integer.valueOf(place.group(1))));
          return Matcher.quoteReplacement(announce(block) + "\n" + block.code());
        });
  }

  private static String announce(Block block) {
    return "System.err.println(\"" + evidence(block) + "\");";
  }
}
